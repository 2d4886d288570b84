import { between } from "drizzle-orm";
import { selectAll } from "@/db/queries";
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
    const entry = timeEntryRows.find(tx.db, id);
    if (!entry || !maySeeTimeEntry(tx, entry)) throwNotFound("time entry", id);
    timeEntryRows.delete(tx.db, id);
    recordEvent(tx, AGENDA_STREAM, "time.removed", { before: entry });
    return viewTimeEntry(tx, entry);
  },
};

export function listTimeEntriesBetween(ctx: ReadContext, from: Day, to: Day) {
  const rows = selectAll(ctx.db, timeEntries, between(timeEntries.day, from, to), timeEntries.day);
  return rows.filter((entry) => maySeeTimeEntry(ctx, entry)).map((entry) => viewTimeEntry(ctx, entry));
}

function maySeeTimeEntry(ctx: ReadContext, { caseId }: TimeEntry) {
  return caseId === null
    ? maxSensitivityOnAllCards(ctx.actor.visibility) !== null
    : getCaseIfVisible(ctx, caseId) !== undefined;
}

function viewTimeEntry(ctx: ReadContext, { id, day, minutes, text, caseId }: TimeEntry) {
  return { id, on: day, minutes, text, case: findVisibleCardName(ctx, caseId) ?? null };
}
