import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";
import { findSqliteCorruption, ENCRYPTED_EXTENSION } from "@/db/backup";
import { type DumpedRow, createDumpLoader } from "@/db/dump";
import { checkAppliedMigrations, migrate, schemaVersion } from "@/db/migrate";
import { isLedgerDatabase, initialiseLedgerSchema } from "@/db/open";
import type { Db } from "@/db/queries";
import type { IdHighWaterMarks } from "@/lib/domain/backups/state";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { tryOrUndefined } from "@/lib/domain/try";
import { raiseHighWaterMarks } from "@/lib/ledger/backups/high-water-marks";
import { getErrorCode } from "@/lib/ledger/faults";
import { verifyHistory } from "@/lib/ledger/history/verify";
import { readFileStart } from "@/vault-adapter/disk";
import { writePrivateFile } from "../files";
import type { HomePaths } from "../home";
import { readShippedMigrations } from "../open-home";
import { decryptFile } from "./age";
import { EXPORT_FORMAT, EXPORT_VERSION, REDACTED_FORMAT } from "./export-file";
import { withDatabaseFile } from "./read-only-ledger";
import { resolveSideFilePath } from "./side-files";
import { copyMissingBetweenStores, plainSideFileStore, backupSideFileStore } from "./side-store";

const RESTORE_INPUT_HINT =
  "Give a backup, or a file made by `docket export` without options. Nothing has been changed.";
const TOO_NEW = "was made by a newer version of Docket. Upgrade Docket to read it";

const ExportHeaderSchema = z.object({
  format: z.string(),
  version: z.int(),
  schema: z.int().min(1).default(1),
  refs: z.record(z.string(), z.int()).default({}),
});

/**
 * Builds a migrated ledger and its side files from a backup or export, in an empty folder, and verifies its history.
 * The source file is not changed.
 */
export async function stageRestore(named: string, into: HomePaths, key: string | undefined) {
  // The backup may have been encrypted, and so renamed, since the caller got its path.
  const file =
    !existsSync(named) && existsSync(named + ENCRYPTED_EXTENSION) ? named + ENCRYPTED_EXTENSION : named;
  const reject = (what: string): never =>
    throwRefusal(refuse("invalid_input", `${file} ${what}.`, RESTORE_INPUT_HINT));
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throwRefusal(refuse("not_found", `There is no file ${file}.`, RESTORE_INPUT_HINT));
  const start = readFileStart(file, 200)
    .toString()
    .replace(/^\uFEFF/, "");
  if (start === "") reject("is empty");
  const encrypted = start.startsWith("age-encryption.org/");
  const isBackup = encrypted || start.startsWith("SQLite format 3");
  if (!isBackup && !/^\s*\{/.test(start)) reject("is neither a backup nor an export");

  mkdirSync(into.folder, { recursive: true, mode: 0o700 });
  writeFileSync(into.ledger, "", { mode: 0o600 });
  if (encrypted) await decryptBackup(file, into, key);
  else if (isBackup) copyBackup(file, into);

  return withDatabaseFile(into.ledger, {}, async (db) => {
    const sqlite = db.$client;
    if (isBackup) {
      const problem = findBackupProblem(sqlite, () => !encrypted && isTruncatedDatabase(file));
      if (problem) reject(problem);
      for (const storeKey of new Set([key, undefined]))
        await copyMissingBetweenStores(
          backupSideFileStore(path.dirname(file), storeKey),
          plainSideFileStore(into),
        );
    }
    // Durability is not needed here, because the whole folder is discarded on any failure.
    sqlite.pragma("journal_mode = MEMORY");
    sqlite.pragma("synchronous = OFF");
    const problems = isBackup ? [] : await loadExport(file, db, into, reject);
    migrate(sqlite, readShippedMigrations());
    const verified = await verifyHistory(db, undefined);
    return {
      ...verified,
      kind: isBackup ? "backup" : "export",
      problems: [...verified.problems, ...problems],
    };
  });
}

async function decryptBackup(file: string, into: HomePaths, key: string | undefined): Promise<void> {
  const problem = key ? await decryptFile(file, into.ledger, key) : "is encrypted, and this home has no key";
  if (problem)
    throwRefusal(
      refuse(
        "invalid_input",
        `${file} ${problem}.`,
        "Name the copy of its key that you saved with --key, or try another backup. Nothing has been changed.",
      ),
    );
}

function copyBackup(file: string, into: HomePaths): void {
  // Copy the write-ahead log too, because a ledger that was set aside may have its last writes there.
  for (const suffix of ["", "-wal"])
    if (existsSync(file + suffix)) copyFileSync(file + suffix, into.ledger + suffix);
  chmodSync(into.ledger, 0o600);
}

function findBackupProblem(copy: Db["$client"], isTruncated: () => boolean): string | undefined {
  const damage = findSqliteCorruption(copy);
  if (damage) return `is ${isTruncated() ? "cut short (truncated)" : "damaged"}: ${damage}`;
  if (!isLedgerDatabase(copy)) return "is not a backup of Docket's";
  const migrations = readShippedMigrations();
  if (schemaVersion(copy) > migrations.length) return TOO_NEW;
  try {
    checkAppliedMigrations(copy, migrations);
  } catch (error) {
    return `cannot be used: ${(error as Error).message}`;
  }
}

/** Returns true if a database file is shorter than the page size and page count in its header require. */
function isTruncatedDatabase(file: string): boolean {
  const header = readFileStart(file, 32);
  return header.length < 32 || statSync(file).size < header.readUInt16BE(16) * header.readUInt32BE(28);
}

async function loadExport(
  file: string,
  db: Db,
  into: HomePaths,
  reject: (what: string) => never,
): Promise<string[]> {
  const sqlite = db.$client;
  const digest = createHash("sha256");
  let load: ReturnType<typeof createDumpLoader> | undefined;
  let refs: Partial<IdHighWaterMarks> = {};
  let end: { sha256?: unknown } | undefined;
  let [number, unreadable] = [0, 0];

  for await (const read of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
    number++;
    const line = read.trim();
    if (line === "") continue;
    // A bad line is damage only if another line follows it. A bad last line means that the file was truncated.
    if (unreadable) reject(`is damaged at line ${unreadable}, which is not JSON`);
    if (end) reject(`goes on after its end, at line ${number}`);
    const record = tryOrUndefined(() => JSON.parse(line) as Record<string, unknown> | null);
    if (!load) {
      const header = ExportHeaderSchema.safeParse(record).data;
      if (header?.format === REDACTED_FORMAT) reject("is a redacted export, which cannot be restored");
      if (header?.format !== EXPORT_FORMAT) return reject("is not an export of Docket's");
      const migrations = readShippedMigrations();
      if (header.version > EXPORT_VERSION || header.schema > migrations.length) reject(TOO_NEW);
      initialiseLedgerSchema(sqlite, migrations.slice(0, header.schema));
      sqlite.pragma("foreign_keys = OFF");
      sqlite.exec("begin");
      [load, refs] = [createDumpLoader(sqlite), header.refs];
    } else if (!record) unreadable = number;
    else if (record.type === "end") end = record;
    else
      try {
        if (record.type === "file") writeSideFile(into, String(record.path), String(record.base64));
        else load(String(record.type), record.row as DumpedRow);
      } catch (error) {
        if (/^(SQLITE_(FULL|IOERR)|E[A-Z]+$)/.test(getErrorCode(error))) throw error;
        reject(`is damaged at line ${number}: ${(error as Error).message}`);
      }
    if (!end) digest.update(line);
  }
  if (!end) return reject(`is cut short (truncated): it stops at line ${number}, before its end`);
  raiseHighWaterMarks(db, refs);
  sqlite.exec("commit");
  const orphan = sqlite.prepare<[], { table: string; parent: string }>("pragma foreign_key_check").get();
  if (orphan)
    reject(`is damaged: one of its ${orphan.table} refers to one of the ${orphan.parent} that it lacks`);
  return end.sha256 === digest.digest("hex") ? [] : ["The export has been changed since it was written."];
}

function writeSideFile(into: HomePaths, relative: string, base64: string): void {
  const target = resolveSideFilePath(into, relative);
  if (!target) throw new Error(`"${relative}" is no place for a file of Docket's`);
  writePrivateFile(target, Buffer.from(base64, "base64"));
}
