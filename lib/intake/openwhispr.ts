import { statSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import type { Instant } from "@/lib/domain/agenda/time";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { parseTimestamp } from "@/lib/domain/dates/timestamps";

/** The only columns that are read from OpenWhispr's database. Not every version of OpenWhispr has all of them. */
const COLUMNS = ["id", "text", "created_at", "timestamp", "deleted_at", "status", "error_message"] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/**
 * Reads transcripts from OpenWhispr's database, oldest first, without writing to it. Throws an error with a readable
 * message if the file is not such a database.
 */
export function readOpenWhisprTranscripts(file: string, afterId = 0): IntakeItem[] {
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
      .map((row) => rowToItem(row, changedAt));
  } catch (cause) {
    throw new Error(
      `${path.basename(file)} could not be read as OpenWhispr's database: ${(cause as Error).message}.`,
      { cause },
    );
  } finally {
    sqlite?.close();
  }
}

function rowToItem(row: Row, changedAt: Instant): IntakeItem {
  const text = typeof row.text === "string" ? row.text.trim() : "";
  // OpenWhispr writes its times in UTC, and does not always say so.
  const occurredAt = parseTimestamp(row.created_at, "UTC") ?? parseTimestamp(row.timestamp, "UTC");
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
