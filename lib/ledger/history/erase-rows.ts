import * as schema from "@/db/schema";
import { and, eq, getTableColumns, getTableName, is, isNotNull, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, ROWID, updateRows } from "@/db/queries";
import { sha256Hex } from "@/lib/auth/secrets";
import { eraseFromNoteName } from "@/lib/domain/intake/source-note";
import { SETTINGS_STREAM } from "@/lib/domain/history/event";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { distinct } from "@/lib/domain/values";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { WriteContext } from "../context";
import { eraseTextFromValue } from "./erase-value";
import { recordEvent } from "./record";

// Finds and erases a text in a ledger database, which can be the live ledger or a backup of any schema version.

/** One column of one row that contains the text to erase. */
export interface StoredTextMatch {
  table: SQLiteTable;
  field: string;
  rowid: number;
  /** The id of the card that the row is about, or else the row's own id. */
  subject: string | null;
  stored: string;
  /** The value after erasure. If it is unchanged, the text is part of a name or path that other records rely on. */
  erased: string;
}

export interface ErasureSearchResult {
  erasable: StoredTextMatch[];
  /** The number of distinct rows that have an erasable value. */
  records: number;
  /** The tables in which the text will remain after erasure. */
  keptIn: string[];
}

export function findTextToErase(db: Db, text: string): ErasureSearchResult {
  const holders = findStoredMatches(db, text);
  const erasable = holders.filter(({ stored, erased }) => stored !== erased);
  const kept = holders.filter(({ erased }) =>
    rawAndJsonForms(text).some((spelling) => erased.includes(spelling)),
  );
  return {
    erasable,
    records: distinct(erasable.map(({ table, rowid }) => [getTableName(table), rowid])).length,
    keptIn: distinct(kept.map(({ table }) => getTableName(table))),
  };
}

export function eraseTextInRows(
  tx: WriteContext,
  { erasable, records }: ErasureSearchResult,
  { reason, files }: { reason: string | undefined; files: number },
) {
  overwriteMatches(tx, erasable);
  // The hash chain covers each payload's original digest. This event records the digests of the erased payloads, so
  // that the history still verifies.
  const events = erasable.filter(({ table }) => table === schema.events);
  const digests = Object.fromEntries(events.map(({ rowid, erased: payload }) => [rowid, sha256Hex(payload)]));
  recordEvent(tx, SETTINGS_STREAM, "text.erased", { reason, data: { records, files, digests } });
}

function rawAndJsonForms(text: string): string[] {
  return [text, JSON.stringify(text).slice(1, -1)];
}

/** Finds every stored value that contains the text. It walks the schema, so new tables are searched automatically. */
function findStoredMatches(db: Db, text: string): StoredTextMatch[] {
  // When a card's links change, triggers rewrite `noteLinks` and add to `linkedNotes`, so that table must go first.
  const tables = [...new Set<unknown>([schema.linkedNotes, ...Object.values<unknown>(schema)])]
    .filter((value) => is(value, SQLiteTable))
    .filter((table) => table !== schema.noteLinks);
  const names = sourceNoteNamesWith(db, text);
  const rename = (stored: string, spell = (name: string) => name) =>
    names.reduce(
      (left, name) => left.replaceAll(spell(name), spell(eraseFromNoteName(name, text, sha256Hex))),
      stored,
    );
  return tables.flatMap((table) => {
    const columns = storedColumnsOf(db, table);
    const subject = sql<
      string | null
    >`${columns.stream ?? columns.taskId ?? columns.cardId ?? columns.id ?? null}`;
    return Object.entries(columns).flatMap(([field, column]) => {
      if (column.getSQLType() !== "text") return [];
      const isJson = column.dataType === "custom" || field === "payload";
      const isKey = field === "nameKey";
      const erase = (stored: string) =>
        isJson
          ? JSON.stringify(eraseTextFromValue(JSON.parse(rename(stored)), field, text))
          : String(eraseTextFromValue(rename(stored, isKey ? fileNameLookupKey : undefined), field, text));
      const sought = isKey ? text.toLowerCase() : rawAndJsonForms(text)[Number(isJson)];
      return db
        .select({ rowid: ROWID, subject, stored: sql<string>`${column}` })
        .from(table)
        .where(sql`instr(${column}, ${sought})`)
        .orderBy(ROWID)
        .all()
        .map((row) => ({ ...row, table, field, erased: erase(row.stored) }));
    });
  });
}

/** A source note is named after its item's title. If that holds the text, the note is renamed wherever it is named. */
function sourceNoteNamesWith(db: Db, text: string): string[] {
  const { path, messageId } = schema.noteWrites;
  return db
    .selectDistinct({ path })
    .from(schema.noteWrites)
    .where(and(isNotNull(messageId), sql`instr(${path}, ${text})`))
    .all()
    .map((write) => noteNameFromPath(write.path));
}

/** Returns the columns of a table that this database has. A backup of an older schema may lack some or all of them. */
function storedColumnsOf(db: Db, table: SQLiteTable) {
  const stored = db.$client.pragma(`table_info(${getTableName(table)})`) as { name: string }[];
  return Object.fromEntries(
    Object.entries(getTableColumns(table)).filter(([field]) =>
      stored.some(({ name }) => name === toSnakeCase(field)),
    ),
  );
}

/**
 * Overwrites the matched values. This is the only code that bypasses the append-only triggers: it drops them, and
 * recreates them within the same transaction.
 */
function overwriteMatches({ db }: WriteContext, holders: StoredTextMatch[]) {
  const sqlite = db.$client;
  const guards = sqlite
    .prepare<[], { name: string; sql: string }>(
      "select name, sql from sqlite_schema where type = 'trigger' and sql like '%BEFORE UPDATE%'",
    )
    .all();
  for (const { name } of guards) sqlite.exec(`drop trigger ${name}`);
  for (const { table, field, rowid, erased } of holders) {
    // Increase the version, so that a page that still shows the old text cannot save it back.
    const version = "version" in getTableColumns(table) && { version: sql`version + 1` };
    // The value is already in its stored form, so it is passed as SQL to keep Drizzle from encoding it again.
    updateRows(db, table, eq(ROWID, rowid), { [field]: sql`${erased}`, ...version });
  }
  for (const { sql: trigger } of guards) sqlite.exec(trigger);
}
