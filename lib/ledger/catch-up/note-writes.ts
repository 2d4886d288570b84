import { and, desc, eq, gt, gte, isNotNull, max, or } from "drizzle-orm";
import { countRows, selectAll } from "@/db/queries";
import { noteWrites, WHERE_WRITE_UNFINISHED } from "@/db/schema";
import { addSeconds } from "@/lib/domain/agenda/time";
import {
  EMPTY_SECTION,
  type AgendaQuery,
  type AgendaSection,
  toSection,
  markUrgent,
} from "../agenda/section";

const FAILED_WRITE_WINDOW = { seconds: 7 * 86_400, amongLatest: 2000 };

/** Returns one item that summarises all the note writes that cannot be made at the moment, with the cause. */
export function waitingNoteWritesSection({ ctx: { db, vault } }: AgendaQuery): AgendaSection {
  const isAway = !vault?.isAvailable();
  const first = db
    .select()
    .from(noteWrites)
    .where(and(WHERE_WRITE_UNFINISHED, isAway ? undefined : isNotNull(noteWrites.detail)))
    .orderBy(noteWrites.state, noteWrites.number)
    .limit(1)
    .get();
  if (!first) return EMPTY_SECTION;
  const total = countRows(db, noteWrites, WHERE_WRITE_UNFINISHED);
  const cause = isAway ? "The vault is unavailable." : (first.detail ?? "");
  const title = total === 1 ? "A write to the vault is waiting" : `${total} writes to the vault are waiting`;
  const detail = `${cause} Docket keeps trying, and nothing is lost`;
  return markUrgent(toSection([{ kind: "note", id: first.path, title, detail, at: first.createdAt }]));
}

/** Returns one item that summarises recently failed note writes for which no caller was waiting to get the error. */
export function failedNoteWritesSection({ ctx: { db, now } }: AgendaQuery): AgendaSection {
  const latest = db.select({ number: max(noteWrites.number) }).from(noteWrites);
  const unreported = and(
    gt(noteWrites.number, (latest.get()?.number ?? 0) - FAILED_WRITE_WINDOW.amongLatest),
    eq(noteWrites.state, "failed"),
    gte(noteWrites.createdAt, addSeconds(now, -FAILED_WRITE_WINDOW.seconds)),
    or(isNotNull(noteWrites.edit), isNotNull(noteWrites.cardId), isNotNull(noteWrites.batchId)),
  );
  const failed = selectAll(db, noteWrites, unreported, desc(noteWrites.number));
  const [last] = failed;
  if (!last) return EMPTY_SECTION;
  const title =
    failed.length === 1 ? "A write to the vault failed" : `${failed.length} writes to the vault failed`;
  return toSection([
    { kind: "note", id: last.path, title, detail: `${last.path}: ${last.detail ?? ""}`, at: last.createdAt },
  ]);
}
