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
import { z } from "zod";
import { damageIn } from "@/db/backup";
import { type DumpedRow, loaderFor } from "@/db/dump";
import { checkApplied, migrate, schemaVersion } from "@/db/migrate";
import { isLedger, makeLedger, withDrizzle } from "@/db/open";
import type { Db } from "@/db/rows";
import { fail, refuse } from "@/lib/domain/decision";
import type { Marks } from "@/lib/domain/keeping/state";
import { sqliteCode } from "@/lib/ledger/faults";
import { type Verification, verifyHistory } from "@/lib/ledger/history/verify";
import { raiseMarks } from "@/lib/ledger/keeping/marks";
import { writePrivate } from "../files";
import type { Home } from "../home";
import { shippedMigrations } from "../open-home";
import { EXPORT_FORMAT, EXPORT_VERSION, REDACTED_FORMAT, startOf } from "./export-file";
import { copyMissingSideFiles, sideFileIn, sideFilesBeside } from "./side-files";

const HINT = "Give a backup, or a file made by `docket export` without options. Nothing has been changed.";

const Header = z.object({
  format: z.string(),
  version: z.int(),
  schema: z.int().min(1).default(1),
  refs: z.record(z.string(), z.int()).default({}),
});

export interface Staged extends Verification {
  kind: "backup" | "export";
}

/** Builds an up-to-date ledger, with its side files, in an empty folder, and verifies it. The file is only read. */
export async function stage(file: string, into: Home): Promise<Staged> {
  const reject = (what: string): never => fail(refuse("invalid_input", `${file} ${what}.`, HINT));
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    fail(refuse("not_found", `There is no file ${file}.`, HINT));
  const start = startOf(file).replace(/^\uFEFF/, "");
  if (start === "") reject("is empty");
  const kind = start.startsWith("SQLite format 3")
    ? "backup"
    : /^\s*\{/.test(start)
      ? "export"
      : reject("is neither a backup nor an export");

  mkdirSync(into.folder, { recursive: true, mode: 0o700 });
  writeFileSync(into.ledger, "", { mode: 0o600 });
  if (kind === "backup") copyBackup(file, into, reject);
  const sqlite = new Sqlite(into.ledger);
  try {
    // If anything goes wrong, the whole folder is thrown away.
    sqlite.pragma("journal_mode = MEMORY");
    sqlite.pragma("synchronous = OFF");
    const db = withDrizzle(sqlite);
    const problems = kind === "export" ? await loadExport(file, db, into, reject) : [];
    migrate(sqlite, shippedMigrations());
    const verified = await verifyHistory(db, undefined);
    return { ...verified, kind, problems: [...verified.problems, ...problems] };
  } finally {
    sqlite.close();
  }
}

function copyBackup(file: string, into: Home, reject: (what: string) => never): void {
  // With its log, since a ledger that was set aside may have had its last writes there.
  for (const suffix of ["", "-wal"])
    if (existsSync(file + suffix)) copyFileSync(file + suffix, into.ledger + suffix);
  chmodSync(into.ledger, 0o600);
  const copy = new Sqlite(into.ledger);
  try {
    const damage = damageIn(copy);
    if (damage) reject(`is ${isCutShort(file) ? "cut short (truncated)" : "damaged"}: ${damage}`);
    if (!isLedger(copy)) reject("is not a backup of Docket's");
    const migrations = shippedMigrations();
    if (schemaVersion(copy) > migrations.length)
      reject("was made by a newer version of Docket. Upgrade Docket to read it");
    try {
      checkApplied(copy, migrations);
    } catch (error) {
      reject(`cannot be used: ${(error as Error).message}`);
    }
  } finally {
    copy.close();
  }
  copyMissingSideFiles(sideFilesBeside(path.dirname(file)), into);
}

/** SQLite's header gives the size of a page, and how many there should be. */
function isCutShort(file: string): boolean {
  const header = Buffer.alloc(32);
  const handle = openSync(file, "r");
  const length = readSync(handle, header);
  closeSync(handle);
  return length < header.length || statSync(file).size < header.readUInt16BE(16) * header.readUInt32BE(28);
}

async function loadExport(
  file: string,
  db: Db,
  into: Home,
  reject: (what: string) => never,
): Promise<string[]> {
  const sqlite = db.$client;
  const all = createHash("sha256");
  let load: ReturnType<typeof loaderFor> | undefined;
  let refs: Partial<Marks> = {};
  let end: { sha256?: unknown } | undefined;
  let [number, unreadable] = [0, 0];

  for await (const read of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
    number++;
    const line = read.trim();
    if (line === "") continue;
    // Only now is it known that the line was not simply the last, and cut.
    if (unreadable) reject(`is damaged at line ${unreadable}, which is not JSON`);
    if (end) reject(`goes on after its end, at line ${number}`);
    const record = parsed(line);
    if (!load) {
      const header = Header.safeParse(record).data;
      if (header?.format === REDACTED_FORMAT) reject("is a redacted export, which cannot be restored");
      if (header?.format !== EXPORT_FORMAT) return reject("is not an export of Docket's");
      const migrations = shippedMigrations();
      if (header.version > EXPORT_VERSION || header.schema > migrations.length)
        reject("was made by a newer version of Docket. Upgrade Docket to read it");
      makeLedger(sqlite, migrations.slice(0, header.schema));
      sqlite.pragma("foreign_keys = OFF");
      sqlite.exec("begin");
      [load, refs] = [loaderFor(sqlite), header.refs];
    } else if (!record) unreadable = number;
    else if (record.type === "end") end = record;
    else
      try {
        if (record.type === "file") writeSideFile(into, String(record.path), String(record.base64));
        else load(String(record.type), record.row as DumpedRow);
      } catch (error) {
        if (/^(SQLITE_(FULL|IOERR)|E[A-Z]+$)/.test(sqliteCode(error))) throw error;
        reject(`is damaged at line ${number}: ${(error as Error).message}`);
      }
    if (!end) all.update(line);
  }
  if (!end) return reject(`is cut short (truncated): it stops at line ${number}, before its end`);
  raiseMarks(db, refs);
  sqlite.exec("commit");
  const orphan = sqlite.prepare<[], { table: string; parent: string }>("pragma foreign_key_check").get();
  if (orphan)
    reject(`is damaged: one of its ${orphan.table} refers to one of the ${orphan.parent} that it lacks`);
  return end.sha256 === all.digest("hex") ? [] : ["The export has been changed since it was written."];
}

function writeSideFile(into: Home, relative: string, base64: string): void {
  const target = sideFileIn(into, relative);
  if (!target) throw new Error(`"${relative}" is no place for a file of Docket's`);
  writePrivate(target, Buffer.from(base64, "base64"));
}

function parsed(line: string): Record<string, unknown> | undefined {
  try {
    return (JSON.parse(line) as Record<string, unknown> | null) ?? undefined;
  } catch {
    return undefined;
  }
}
