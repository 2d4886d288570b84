import { and, desc, eq, inArray, notInArray, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { cases, noteLinks, tasks } from "@/db/schema";
import { LIMITS } from "@/lib/contracts/limits";
import type { NoteView } from "@/lib/contracts/views/vault";
import { IN_NOTES } from "@/lib/domain/authority/sight";
import { withSummaryLinks } from "@/lib/domain/notes/summary-links";
import { type CardFields, caseRef, taskRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { OPEN_STATUSES, type Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { focusOf, visible } from "../visibility";

export function cardsLinkedTo({ db, actor }: Reading, path: string): NoteView["work"] {
  const linked = (table: typeof cases | typeof tasks) => {
    const open = isOpenCard(table);
    return db
      .select({
        id: table.id,
        number: table.number,
        title: table.title,
        state: "lane" in table ? table.lane : table.status,
        open,
      })
      .from(noteLinks)
      .crossJoin(table)
      .where(and(eq(noteLinks.path, path), eq(table.id, noteLinks.cardId), visible(table, focusOf(actor))))
      .orderBy(desc(open), desc(table.number))
      .limit(LIMITS.page)
      .all()
      .map(({ number, ...card }) => ({ ...card, ref: (table === cases ? caseRef : taskRef)({ number }) }));
  };
  return [...linked(cases), ...linked(tasks)]
    .sort((a, b) => Number(b.open) - Number(a.open))
    .slice(0, LIMITS.page);
}

export function isOpenCard(table: typeof cases | typeof tasks) {
  return (
    "lane" in table ? notInArray(table.lane, [...ENDED_LANES]) : inArray(table.status, OPEN_STATUSES)
  ).mapWith(Boolean);
}

/** By the text of the line that each tracks. */
export function tasksTracking({ db, actor }: Reading, path: string): Map<string | undefined, Task> {
  const tracking = and(
    eq(noteLinks.path, path),
    eq(tasks.id, noteLinks.cardId),
    sql`${tasks.trackedLine} ->> 'path' = ${path} and +${tasks.status} <> 'cancelled'`,
    visible(tasks, focusOf(actor)),
  );
  const rows = db.select({ task: tasks }).from(noteLinks).crossJoin(tasks).where(tracking).all();
  return new Map(rows.map(({ task }) => [task.trackedLine?.text, task]));
}

/** Adds the notes that a summary has come to name in double brackets. */
export function linksFromSummary(
  { vault }: Reading,
  asked: Partial<CardFields>,
  present?: CardFields,
): Partial<CardFields> {
  if (!vault || !asked.summary?.includes("[")) return {};
  const summaries = { before: present?.summary ?? "", after: asked.summary };
  const noteRefs = withSummaryLinks(asked.noteRefs ?? present?.noteRefs ?? [], summaries, (target) =>
    vault.resolve(target, ""),
  );
  return { noteRefs: noteRefs.slice(0, LIMITS.list) };
}

const listed = prepared((db) =>
  db
    .select({ number: cases.number })
    .from(noteLinks)
    .crossJoin(cases)
    .where(
      and(
        eq(noteLinks.path, sql.placeholder("path")),
        eq(cases.id, noteLinks.cardId),
        visible(cases, IN_NOTES),
      ),
    )
    .orderBy(desc(noteLinks.cardId))
    .limit(rowCount(LIMITS.page))
    .prepare(),
);

/** What a note lists as its cases: the same whoever asks, so that one writer cannot drop what another could see. */
export function caseUrlsOf(ctx: Pick<Reading, "db" | "host">, path: string): string[] {
  return listed(ctx.db)
    .all({ path })
    .sort((a, b) => b.number - a.number)
    .map((card) => caseUrl(ctx, card));
}

export function caseUrl({ host }: Pick<Reading, "host">, card: Pick<Case, "number">): string {
  return `${host.origin()}/c/${caseRef(card)}`;
}
