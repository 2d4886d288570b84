import { createHash } from "node:crypto";
import {
  chmodSync,
  closeSync,
  copyFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import Sqlite from "better-sqlite3";
import * as z from "zod";
import { findSqliteCorruption, ENCRYPTED_EXTENSION } from "@/db/backup";
import { type DumpedRow, createDumpLoader } from "@/db/dump";
import { checkAppliedMigrations, migrate, schemaVersion } from "@/db/migrate";
import { isLedgerDatabase, initialiseLedgerSchema, withDrizzle } from "@/db/open";
import type { Db } from "@/db/queries";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import type { IdHighWaterMarks } from "@/lib/domain/backups/state";
import { getErrorCode } from "@/lib/ledger/faults";
import { type HistoryVerification, verifyHistory } from "@/lib/ledger/history/verify";
import { raiseHighWaterMarks } from "@/lib/ledger/backups/high-water-marks";
import { writePrivateFile } from "../files";
import type { HomePaths } from "../home";
import { readShippedMigrations } from "../open-home";
import { decryptFile } from "./age";
import { EXPORT_FORMAT, EXPORT_VERSION, REDACTED_FORMAT, readFileStart } from "./export-file";
import { copyMissingSideFiles, resolveSideFilePath, backupSideFilePaths } from "./side-files";
import { copyMissingBetweenStores, encryptedSideFileStore, plainSideFileStore } from "./side-store";

const RESTORE_INPUT_HINT =
  "Give a backup, or a file made by `docket export` without options. Nothing has been changed.";

const ExportHeaderSchema = z.object({
  format: z.string(),
  version: z.int(),
  schema: z.int().min(1).default(1),
  refs: z.record(z.string(), z.int()).default({}),
});

export interface StagedRestore extends HistoryVerification {
  kind: "backup" | "export";
}

/**
 * Builds a migrated ledger and its side files from a backup or export, in an empty folder, and verifies its history.
 * The source file is not changed.
 */
export async function stageRestore(
  named: string,
  into: HomePaths,
  key: string | undefined,
): Promise<StagedRestore> {
  // The backup may have been encrypted, and so renamed, since the caller got its path.
  const file =
    !existsSync(named) && existsSync(named + ENCRYPTED_EXTENSION) ? named + ENCRYPTED_EXTENSION : named;
  const reject = (what: string): never =>
    throwRefusal(refuse("invalid_input", `${file} ${what}.`, RESTORE_INPUT_HINT));
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throwRefusal(refuse("not_found", `There is no file ${file}.`, RESTORE_INPUT_HINT));
  const start = readFileStart(file).replace(/^\uFEFF/, "");
  if (start === "") reject("is empty");
  const encrypted = start.startsWith("age-encryption.org/");
  const kind =
    encrypted || start.startsWith("SQLite format 3")
      ? "backup"
      : /^\s*\{/.test(start)
        ? "export"
        : reject("is neither a backup nor an export");

  mkdirSync(into.folder, { recursive: true, mode: 0o700 });
  writeFileSync(into.ledger, "", { mode: 0o600 });
  if (kind === "backup") {
    if (encrypted) await decryptBackup(file, into, key);
    else copyBackup(file, into);
    checkBackup(into.ledger, () => !encrypted && isTruncatedDatabase(file), reject);
    if (key)
      await copyMissingBetweenStores(
        encryptedSideFileStore(path.dirname(file), key),
        plainSideFileStore(into),
      );
    copyMissingSideFiles(backupSideFilePaths(path.dirname(file)), into);
  }
  const sqlite = new Sqlite(into.ledger);
  try {
    // Durability is not needed here, because the whole folder is discarded on any failure.
    sqlite.pragma("journal_mode = MEMORY");
    sqlite.pragma("synchronous = OFF");
    const db = withDrizzle(sqlite);
    const problems = kind === "export" ? await loadExport(file, db, into, reject) : [];
    migrate(sqlite, readShippedMigrations());
    const verified = await verifyHistory(db, undefined);
    return { ...verified, kind, problems: [...verified.problems, ...problems] };
  } finally {
    sqlite.close();
  }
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

function checkBackup(ledger: string, isCut: () => boolean, reject: (what: string) => never): void {
  const copy = new Sqlite(ledger);
  try {
    const damage = findSqliteCorruption(copy);
    if (damage) reject(`is ${isCut() ? "cut short (truncated)" : "damaged"}: ${damage}`);
    if (!isLedgerDatabase(copy)) reject("is not a backup of Docket's");
    const migrations = readShippedMigrations();
    if (schemaVersion(copy) > migrations.length)
      reject("was made by a newer version of Docket. Upgrade Docket to read it");
    try {
      checkAppliedMigrations(copy, migrations);
    } catch (error) {
      reject(`cannot be used: ${(error as Error).message}`);
    }
  } finally {
    copy.close();
  }
}

/** Returns true if a database file is shorter than the page size and page count in its header require. */
function isTruncatedDatabase(file: string): boolean {
  const header = Buffer.alloc(32);
  const handle = openSync(file, "r");
  const length = readSync(handle, header);
  closeSync(handle);
  return length < header.length || statSync(file).size < header.readUInt16BE(16) * header.readUInt32BE(28);
}

async function loadExport(
  file: string,
  db: Db,
  into: HomePaths,
  reject: (what: string) => never,
): Promise<string[]> {
  const sqlite = db.$client;
  const all = createHash("sha256");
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
    const record = tryParseJson(line);
    if (!load) {
      const header = ExportHeaderSchema.safeParse(record).data;
      if (header?.format === REDACTED_FORMAT) reject("is a redacted export, which cannot be restored");
      if (header?.format !== EXPORT_FORMAT) return reject("is not an export of Docket's");
      const migrations = readShippedMigrations();
      if (header.version > EXPORT_VERSION || header.schema > migrations.length)
        reject("was made by a newer version of Docket. Upgrade Docket to read it");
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
    if (!end) all.update(line);
  }
  if (!end) return reject(`is cut short (truncated): it stops at line ${number}, before its end`);
  raiseHighWaterMarks(db, refs);
  sqlite.exec("commit");
  const orphan = sqlite.prepare<[], { table: string; parent: string }>("pragma foreign_key_check").get();
  if (orphan)
    reject(`is damaged: one of its ${orphan.table} refers to one of the ${orphan.parent} that it lacks`);
  return end.sha256 === all.digest("hex") ? [] : ["The export has been changed since it was written."];
}

function writeSideFile(into: HomePaths, relative: string, base64: string): void {
  const target = resolveSideFilePath(into, relative);
  if (!target) throw new Error(`"${relative}" is no place for a file of Docket's`);
  writePrivateFile(target, Buffer.from(base64, "base64"));
}

function tryParseJson(line: string): Record<string, unknown> | undefined {
  try {
    return (JSON.parse(line) as Record<string, unknown> | null) ?? undefined;
  } catch {
    return undefined;
  }
}
