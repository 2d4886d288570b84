import { asc, between, eq } from "drizzle-orm";
import { timeEntries } from "@/db/schema";
import type { Day } from "@/lib/domain/agenda/time";
import { maxSensitivityOnAllCards } from "@/lib/domain/grants/visibility";
import { throwNotFound } from "@/lib/domain/decision";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { findCase, findVisibleCardName } from "../cards/find";
import type { CommandHandler, ReadContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { timeEntryRows } from "../tables";
import { getCaseIfVisible } from "../visibility";

type TimeEntry = typeof timeEntries.$inferSelect;

export const trackTime: CommandHandler<"trackTime"> = {
  run(tx, { on: day = tx.today, caseId, minutes, text }) {
    const entry = {
      id: newId("time", tx.now),
      day,
      minutes,
      text,
      caseId: caseId ? findCase(tx, caseId).id : null,
    };
    timeEntryRows.insert(tx.db, entry);
    recordEvent(tx, AGENDA_STREAM, "time.tracked", { after: entry });
    return viewTimeEntry(tx, entry);
  },
};

export const removeTimeEntry: CommandHandler<"removeTimeEntry"> = {
  run(tx, { id }) {
    const entry = timeEntryRows.findBy(tx.db, "id", id);
    if (!entry || !maySeeTimeEntry(tx, entry)) throwNotFound("time entry", id);
    tx.db.delete(timeEntries).where(eq(timeEntries.id, id)).run();
    recordEvent(tx, AGENDA_STREAM, "time.removed", { before: entry });
    return viewTimeEntry(tx, entry);
  },
};

export function listTimeEntriesBetween(ctx: ReadContext, from: Day, to: Day) {
  const rows = ctx.db
    .select()
    .from(timeEntries)
    .where(between(timeEntries.day, from, to))
    .orderBy(asc(timeEntries.day))
    .all();
  return rows.filter((entry) => maySeeTimeEntry(ctx, entry)).map((entry) => viewTimeEntry(ctx, entry));
}

function maySeeTimeEntry(ctx: ReadContext, { caseId }: TimeEntry): boolean {
  return caseId === null
    ? maxSensitivityOnAllCards(ctx.actor.visibility) !== null
    : getCaseIfVisible(ctx, caseId) !== undefined;
}

function viewTimeEntry(ctx: ReadContext, { id, day, minutes, text, caseId }: TimeEntry) {
  return { id, on: day, minutes, text, case: (caseId && findVisibleCardName(ctx, caseId)) || null };
}
