import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import Sqlite from "better-sqlite3";

const LARGEST_IN_MEMORY = 128 * 1024 * 1024;
/** Two bytes of the file's header give its journal mode. */
const MODE_AT = 18;
const ROLLBACK = 1;
const WAL = 2;

/**
 * Even a read-only connection makes -wal and -shm files beside a closed board. It cannot remove them, and if they
 * belong to another user they stop Hermes from writing. So a closed board is read from memory.
 */
export function openBoard(file: string): Sqlite.Database {
  const image = imageIfClosed(realpathSync(file));
  return new Sqlite(image ?? file, { readonly: true, fileMustExist: true, timeout: 250 });
}

function imageIfClosed(file: string): Buffer | undefined {
  // Without a log, the main file is the whole board.
  const inUse = () => existsSync(`${file}-wal`) || existsSync(`${file}-journal`);
  if (inUse() || statSync(file).size > LARGEST_IN_MEMORY) return undefined;
  const image = readFileSync(file);
  // A writer that came during the read has either still got its log, or left the file different.
  if (image[MODE_AT] !== WAL || inUse() || !image.equals(readFileSync(file))) return undefined;
  // SQLite opens nothing in memory that says it has a log.
  return image.fill(ROLLBACK, MODE_AT, MODE_AT + 2);
}
