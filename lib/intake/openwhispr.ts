import { statSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import type { Instant } from "@/lib/domain/agenda/time";
import type { Item } from "@/lib/domain/routing/item";
import { readTime } from "./times";

/** All that is read. Its versions differ in which of these they have. */
const COLUMNS = ["id", "text", "created_at", "timestamp", "deleted_at", "status", "error_message"] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

const HAS_ZONE = /\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$/;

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

    const wanted = COLUMNS.filter((name) => columns.includes(name)).join(", ");
    const changedAt = statSync(file).mtime.toISOString();
    return sqlite
      .prepare<[number], Row>(`select ${wanted} from transcriptions where id > ? order by id`)
      .all(afterId)
      .filter((row) => !row.deleted_at && row.status !== "discarded")
      .map((row) => itemOf(row, timeZone, changedAt));
  } catch (cause) {
    throw new Error(
      `${path.basename(file)} could not be read as OpenWhispr's database: ${(cause as Error).message}.`,
      { cause },
    );
  } finally {
    sqlite?.close();
  }
}

function itemOf(row: Row, timeZone: string, changedAt: Instant): Item {
  const text = typeof row.text === "string" ? row.text.trim() : "";
  // A time that names its zone leaves nothing to assume.
  const times = [row.created_at, row.timestamp];
  const occurredAt = [...times.filter((time) => HAS_ZONE.test(String(time))), ...times]
    .map((time) => readTime(time, timeZone))
    .find(Boolean);
  const problem = row.error_message
    ? `OpenWhispr could not transcribe it: ${row.error_message}`
    : "The transcript is empty.";
  return {
    channel: "voice",
    externalId: String(row.id),
    occurredAt: occurredAt ?? changedAt,
    text,
    ...(!text && { problem }),
  };
}
