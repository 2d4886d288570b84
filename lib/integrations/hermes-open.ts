import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import Sqlite from "better-sqlite3";

const MAX_IN_MEMORY_BYTES = 128 * 1024 * 1024;
/** The offset of the two bytes in a SQLite file's header that give its journal mode. */
const JOURNAL_MODE_OFFSET = 18;
const ROLLBACK_MODE = 1;
const WAL_MODE = 2;

/**
 * Opens a Hermes board read-only. A board that no program has open is copied into memory, because even a read-only
 * connection would create -wal and -shm files that it cannot remove. If those belong to another user, they stop Hermes
 * from writing.
 */
export function openHermesDatabase(file: string): Sqlite.Database {
  const image = readIntoMemoryIfClosed(realpathSync(file));
  return new Sqlite(image ?? file, { readonly: true, fileMustExist: true, timeout: 250 });
}

function readIntoMemoryIfClosed(file: string): Buffer | undefined {
  // If there is no write-ahead log or journal file, the main file holds the whole database.
  const inUse = () => existsSync(`${file}-wal`) || existsSync(`${file}-journal`);
  if (inUse() || statSync(file).size > MAX_IN_MEMORY_BYTES) return undefined;
  const image = readFileSync(file);
  // Check that nothing wrote during the read. A writer would either still have its log open or have changed the file.
  if (image[JOURNAL_MODE_OFFSET] !== WAL_MODE || inUse() || !image.equals(readFileSync(file)))
    return undefined;
  // SQLite cannot open an in-memory database whose header says WAL mode, so the copy's header is changed.
  return image.fill(ROLLBACK_MODE, JOURNAL_MODE_OFFSET, JOURNAL_MODE_OFFSET + 2);
}
