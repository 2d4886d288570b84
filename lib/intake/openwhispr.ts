import { statSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import type { Item } from "@/lib/domain/routing/item";
import { readTime } from "./source";

/** The row's own time, under the names that its versions have used. */
const TIME_COLUMNS = ["created_at", "timestamp"];

interface Row {
  id: number | string;
  text: unknown;
  created: unknown;
}

/** Oldest first, and never writing. Throws, in words, if the file is not such a database. */
export function readTranscripts(
  file: string,
  { timeZone, afterId = 0 }: { timeZone: string; afterId?: number },
): Item[] {
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { readonly: true, fileMustExist: true, timeout: 250 });
    const columns = sqlite
      .prepare<[], string>("select name from pragma_table_info('transcriptions')")
      .pluck()
      .all();
    if (!columns.includes("id") || !columns.includes("text"))
      throw new Error('it has no table "transcriptions" with an id and a text');

    const time = TIME_COLUMNS.filter((name) => columns.includes(name));
    const kept = columns.includes("deleted_at") ? "and coalesce(deleted_at, '') = ''" : "";
    const changedAt = statSync(file).mtime.toISOString();
    return sqlite
      .prepare<[number], Row>(
        `select id, text, coalesce(${[...time, "null", "null"].join(", ")}) as created from transcriptions where id > ? ${kept} order by id`,
      )
      .all(afterId)
      .map(({ id, text, created }) => {
        const said = typeof text === "string" ? text.trim() : "";
        const occurredAt = readTime(created, timeZone) ?? changedAt;
        return {
          channel: "voice",
          externalId: String(id),
          occurredAt,
          text: said,
          ...(!said && { problem: "The transcript is empty." }),
        };
      });
  } catch (cause) {
    throw new Error(
      `${path.basename(file)} could not be read as OpenWhispr's database: ${(cause as Error).message}.`,
      { cause },
    );
  } finally {
    sqlite?.close();
  }
}
