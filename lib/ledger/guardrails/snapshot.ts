import { and, count, eq, inArray, isNotNull, isNull, not, sql } from "drizzle-orm";
import { type Db, selectAll } from "@/db/queries";
import { appointments, bindings, cases, inboxItems, linkedNotes, messages, noteLinks } from "@/db/schema";
import type { Instant } from "@/lib/domain/agenda/time";
import { FULL_VISIBILITY } from "@/lib/domain/grants/visibility";
import type { GuardrailLedgerSnapshot } from "@/lib/domain/guardrails/detect";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import { findOwner } from "../auth/find-participant";
import { lastCaseActivityAt, listCasesInLane, listOwnerAbsences } from "../agenda/active-cases";
import { getCardById } from "../cards/find";
import type { ReadContext } from "../context";
import { caseRows, taskRows } from "../tables";
import { formatCardRef } from "../views";
import { getBindingFieldValues } from "./binding";
import { listParticipantActivity } from "./participant-activity";
import { listTasksAsWorkItems } from "./work-items";

/** Reads all that the detectors need from the ledger. It writes nothing, and works without a server. */
export function takeGuardrailSnapshot(
  ctx: Pick<ReadContext, "db" | "now" | "settings">,
  lastBackupAt: Instant | null,
): GuardrailLedgerSnapshot {
  const { db } = ctx;
  const everything = { visibility: FULL_VISIBILITY };
  return {
    work: listTasksAsWorkItems(ctx),
    conduct: listParticipantActivity(ctx),
    looseMessages: messagesWithoutCase(db),
    threads: threadsInSeveralCases(db),
    noteLinks: linksToMissingNotes(db),
    casesUnderWay: listCasesInLane(db, "doing").map((card) => ({
      ...cardIdAndRef(card),
      lastEventAt: lastCaseActivityAt(ctx, everything, card),
    })),
    absences: listOwnerAbsences(ctx),
    bound: selectAll(db, bindings, undefined).map(({ id, ...binding }) => {
      const card = getCardById(db, id);
      return { card: cardIdAndRef(card), own: getBindingFieldValues(card), binding };
    }),
    createdAt: findOwner(ctx).createdAt,
    lastBackupAt,
  };
}

function cardIdAndRef(card: Case | Task) {
  return { id: card.id, ref: formatCardRef(card) };
}

function messagesWithoutCase(db: Db) {
  const inInbox = db.select({ n: count() }).from(inboxItems).where(eq(inboxItems.messageId, messages.id));
  const heldBy = sql<number>`json_array_length(${messages.taskIds}) + (${messages.sourceNote} is not null)
    + ${inInbox}`;
  const inCalendar = inArray(
    messages.id,
    db.select({ id: appointments.messageId }).from(appointments).where(isNotNull(appointments.messageId)),
  );
  return db
    .select({ id: messages.id, channel: messages.channel, heldBy })
    .from(messages)
    .where(and(eq(messages.state, "applied"), isNull(messages.caseId), not(inCalendar)))
    .all();
}

function threadsInSeveralCases(db: Db) {
  const open = and(eq(cases.id, messages.caseId), not(inArray(cases.lane, ENDED_LANES)));
  const rows = db
    .select({ ids: sql<string>`group_concat(distinct ${cases.id})` })
    .from(messages)
    .innerJoin(cases, open)
    .groupBy(messages.thread)
    .having(sql`count(distinct ${cases.id}) > 1`)
    .all();
  return rows.map(({ ids }) => ({
    cases: ids
      .split(",")
      .map((id) => caseRows.get(db, id))
      .sort((a, b) => a.number - b.number)
      .map(cardIdAndRef),
  }));
}

function linksToMissingNotes(db: Db) {
  const links = db
    .select({ cardId: noteLinks.cardId, path: noteLinks.path })
    .from(linkedNotes)
    .innerJoin(noteLinks, eq(noteLinks.path, linkedNotes.path))
    .where(eq(linkedNotes.state, "missing"))
    .all();
  return links.flatMap(({ cardId, path }) => {
    const card = taskRows.find(db, cardId) ?? caseRows.find(db, cardId);
    return card && !getBindingFieldValues(card).done
      ? { card: cardIdAndRef(card), path, present: false }
      : [];
  });
}
