import { and, asc, count, desc, eq, gt, gte, isNotNull, max, or } from "drizzle-orm";
import { noteWrites, WHERE_WRITE_UNFINISHED } from "@/db/schema";
import { addSeconds } from "@/lib/domain/agenda/time";
import {
  EMPTY_AGENDA_SECTION,
  type AgendaQuery,
  type AgendaSection,
  toAgendaSection,
  markSectionUrgent,
} from "../agenda/section";

const FAILED_WRITE_WINDOW = { seconds: 7 * 86_400, amongLatest: 2000 };

/** Returns one item that summarises all the note writes that cannot be made at the moment, with the cause. */
export function waitingNoteWritesSection({ ctx: { db, vault } }: AgendaQuery): AgendaSection {
  const isAway = !vault?.isAvailable();
  const first = db
    .select()
    .from(noteWrites)
    .where(and(WHERE_WRITE_UNFINISHED, isAway ? undefined : isNotNull(noteWrites.detail)))
    .orderBy(asc(noteWrites.state), asc(noteWrites.number))
    .limit(1)
    .get();
  if (!first) return EMPTY_AGENDA_SECTION;
  const total = db.select({ n: count() }).from(noteWrites).where(WHERE_WRITE_UNFINISHED).get()?.n ?? 1;
  const cause = isAway ? "The vault is unavailable." : (first.detail ?? "");
  return markSectionUrgent(
    toAgendaSection([
      {
        kind: "note",
        id: first.path,
        title: total === 1 ? "A write to the vault is waiting" : `${total} writes to the vault are waiting`,
        detail: `${cause} Docket keeps trying, and nothing is lost`,
        at: first.createdAt,
      },
    ]),
  );
}

/** Returns one item that summarises recently failed note writes for which no caller was waiting to get the error. */
export function failedNoteWritesSection({ ctx: { db, now } }: AgendaQuery): AgendaSection {
  const latest =
    db
      .select({ number: max(noteWrites.number) })
      .from(noteWrites)
      .get()?.number ?? 0;
  const failed = db
    .select({ path: noteWrites.path, detail: noteWrites.detail, at: noteWrites.createdAt })
    .from(noteWrites)
    .where(
      and(
        gt(noteWrites.number, latest - FAILED_WRITE_WINDOW.amongLatest),
        eq(noteWrites.state, "failed"),
        gte(noteWrites.createdAt, addSeconds(now, -FAILED_WRITE_WINDOW.seconds)),
        or(isNotNull(noteWrites.edit), isNotNull(noteWrites.cardId), isNotNull(noteWrites.batchId)),
      ),
    )
    .orderBy(desc(noteWrites.number))
    .all();
  const [last] = failed;
  if (!last) return EMPTY_AGENDA_SECTION;
  const title =
    failed.length === 1 ? "A write to the vault failed" : `${failed.length} writes to the vault failed`;
  return toAgendaSection([
    { kind: "note", id: last.path, title, detail: `${last.path}: ${last.detail ?? ""}`, at: last.at },
  ]);
}
