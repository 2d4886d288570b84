import { asc, between, eq } from "drizzle-orm";
import { timeEntries } from "@/db/schema";
import type { Day } from "@/lib/domain/agenda/time";
import { seenEverywhere } from "@/lib/domain/authority/sight";
import { notFound } from "@/lib/domain/decision";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { findCase, nameOfCard } from "../cards/find";
import type { Command, Reading } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { timeEntryRows } from "../tables";
import { visibleCase } from "../visibility";

type TimeEntry = typeof timeEntries.$inferSelect;

export const trackTime: Command<"trackTime"> = {
  run(tx, { on: day = tx.today, caseId, minutes, text }) {
    const entry = {
      id: newId("time", tx.now),
      day,
      minutes,
      text,
      caseId: caseId ? findCase(tx, caseId).id : null,
    };
    timeEntryRows.insert(tx.db, entry);
    record(tx, AGENDA_STREAM, "time.tracked", { after: entry });
    return viewEntry(tx, entry);
  },
};

export const removeTimeEntry: Command<"removeTimeEntry"> = {
  run(tx, { id }) {
    const entry = timeEntryRows.findBy(tx.db, "id", id);
    if (!entry || !isSeen(tx, entry)) notFound("time entry", id);
    tx.db.delete(timeEntries).where(eq(timeEntries.id, id)).run();
    record(tx, AGENDA_STREAM, "time.removed", { before: entry });
    return viewEntry(tx, entry);
  },
};

export function timeEntriesBetween(ctx: Reading, from: Day, to: Day) {
  const rows = ctx.db
    .select()
    .from(timeEntries)
    .where(between(timeEntries.day, from, to))
    .orderBy(asc(timeEntries.day))
    .all();
  return rows.filter((entry) => isSeen(ctx, entry)).map((entry) => viewEntry(ctx, entry));
}

function isSeen(ctx: Reading, { caseId }: TimeEntry): boolean {
  return caseId === null ? seenEverywhere(ctx.actor.sight) !== null : visibleCase(ctx, caseId) !== undefined;
}

function viewEntry(ctx: Reading, { id, day, minutes, text, caseId }: TimeEntry) {
  return { id, on: day, minutes, text, case: (caseId && nameOfCard(ctx, caseId)) || null };
}
