import * as schema from "@/db/schema";
import { getTableColumns, getTableName, is } from "drizzle-orm";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "@/db/rows";
import { digest } from "@/lib/auth/secrets";
import { LIMITS } from "@/lib/contracts/limits";
import type { ErasureView } from "@/lib/contracts/views/authority";
import type { CardName } from "@/lib/contracts/views/cards";
import { fail, refuseField } from "@/lib/domain/decision";
import { withErased } from "@/lib/domain/history/erasure";
import { SETTINGS_STREAM } from "@/lib/domain/history/event";
import { textsWithin } from "@/lib/domain/notes/properties";
import { termsOf } from "@/lib/domain/search/terms";
import { distinct } from "@/lib/domain/values";
import { nameOfCard } from "../cards/find";
import type { Command, Reading, Writing } from "../context";
import { requirePasskey } from "../passkeys/require";
import { record } from "./record";

/** One stored value that holds the text. */
interface Holder {
  table: string;
  column: string;
  row: Record<string, unknown> & { rowid: number };
  /** What it becomes. Where that is no change, the text is a name or a path that other things rely on. */
  erased: string;
}

export const eraseText: Command<"eraseText", Pick<ErasureView, "files" | "remaining">> = {
  inspect: (ctx, { text }) => ({
    files: ctx.host.eraseInHome(text, { preview: true }),
    remaining: [
      ...notesHolding(ctx, text),
      ...ctx.host.backups().map((file) => `The backup ${file}, if it was made since`),
    ],
  }),
  run(tx, { text, reason, preview }, { files, remaining }) {
    if (reason?.includes(text))
      fail(refuseField("reason", "The reason repeats the text, and would keep it."));
    const holders = holdersOf(tx.db, text);
    const erasable = holders.filter(({ row, column, erased }) => row[column] !== erased);
    const kept = holders.filter(({ erased }) =>
      spellings(text).some((spelling) => erased.includes(spelling)),
    );
    const records = distinct(erasable.map(({ table, row }) => [table, row.rowid])).length;
    const erased = !preview && records + files > 0;

    if (erased) {
      requirePasskey(tx);
      overwrite(tx, erasable);
      // The chain covers each payload's first digest. This event, itself in the chain, vouches for the new ones.
      const events = erasable.filter(({ table }) => table === "events");
      const digests = Object.fromEntries(
        events.map(({ row, erased: payload }) => [row.rowid, digest(payload)]),
      );
      record(tx, SETTINGS_STREAM, "text.erased", { reason, data: { records, files, digests } });
    }
    const names = distinct(
      kept.map(({ table }) => `A name, path or setting among the ${table.replaceAll("_", " ")}`),
    );
    return { erased, records, files, cards: cardsOf(tx, erasable), remaining: [...names, ...remaining] };
  },
  finish({ db, host }, answer, { text, preview }) {
    if (preview) return answer;
    host.eraseInHome(text, { preview: false });
    host.cardIndex.discard();
    // Freed pages and the log hold earlier versions of rows.
    db.$client.exec("vacuum").pragma("wal_checkpoint(truncate)");
    return answer;
  },
};

function spellings(text: string): string[] {
  return [text, JSON.stringify(text).slice(1, -1)];
}

/** Goes through the schema, so that a table added later is searched too. */
function holdersOf(db: Db, text: string): Holder[] {
  const tables = Object.values<unknown>(schema).filter((value) => is(value, SQLiteTable));
  return tables.flatMap((table) =>
    Object.entries(getTableColumns(table)).flatMap(([key, definition]) => {
      if (definition.getSQLType() !== "text") return [];
      const column = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
      const isJson = definition.dataType === "custom" || key === "payload";
      const erase = (stored: string) =>
        isJson
          ? JSON.stringify(withErased(JSON.parse(stored), key, text))
          : String(withErased(stored, key, text));
      return db.$client
        .prepare<string[], Holder["row"]>(
          `select rowid as rowid, * from ${getTableName(table)} where instr("${column}", ?)`,
        )
        .all(spellings(text)[Number(isJson)] ?? text)
        .map((row) => ({ table: getTableName(table), column, row, erased: erase(String(row[column])) }));
    }),
  );
}

/** The one exception to the append-only triggers. They are back before the transaction ends. */
function overwrite({ db: { $client: sqlite } }: Writing, holders: Holder[]): void {
  const guards = sqlite
    .prepare<[], { name: string; sql: string }>(
      "select name, sql from sqlite_schema where type = 'trigger' and sql like '%BEFORE UPDATE%'",
    )
    .all();
  for (const { name } of guards) sqlite.exec(`drop trigger ${name}`);
  for (const { table, column, row, erased } of holders) {
    // A page that still shows the old text must not save it back.
    const version = "version" in row ? ", version = version + 1" : "";
    sqlite.prepare(`update ${table} set "${column}" = ?${version} where rowid = ?`).run(erased, row.rowid);
  }
  for (const { sql: trigger } of guards) sqlite.exec(trigger);
}

function cardsOf(ctx: Reading, holders: Holder[]): CardName[] {
  const ids = distinct(holders.map(({ row }) => String(row.stream ?? row.task_id ?? row.card_id ?? row.id)));
  return ids.slice(0, LIMITS.page).flatMap((id) => nameOfCard(ctx, id) ?? []);
}

function notesHolding({ vault }: Reading, text: string): string[] {
  const hits = vault?.search(termsOf(text)).hits.slice(0, LIMITS.page) ?? [];
  return hits.flatMap((hit) => {
    const note = vault?.read(hit.show().path ?? "");
    return note && [note.body, ...textsWithin(note.properties)].some((part) => part.includes(text))
      ? `The note ${note.path}`
      : [];
  });
}
