import { and, eq, isNull, not, sql } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { appointments, bindings, cases, inboxItems, linkedNotes, messages, noteLinks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import type { Instant } from "@/lib/domain/agenda/time";
import { SEES_ALL } from "@/lib/domain/authority/sight";
import type { LedgerSnapshot } from "@/lib/domain/guardrails/detect";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import { findOwner } from "../access/directory";
import { absencesUntilNow, casesIn, lastEventAt } from "../agenda/active-cases";
import type { Reading } from "../context";
import { caseRows, taskRows } from "../tables";
import { boundValuesOf } from "./binding";
import { conductOfAll } from "./conduct";
import { ownWork } from "./own-work";

/** All that the detectors need of the ledger. It only reads, and needs no server. */
export function snapshotOfLedger(
  ctx: Pick<Reading, "db" | "now" | "settings">,
  lastBackupAt: Instant | null,
): LedgerSnapshot {
  const { db } = ctx;
  const everything = { sight: SEES_ALL };
  return {
    work: ownWork(ctx),
    conduct: conductOfAll(ctx),
    looseMessages: looseMessages(db),
    threads: sharedThreads(db),
    noteLinks: missingNotes(db),
    casesUnderWay: casesIn(ctx, everything, ["doing"]).map((card) => ({
      ...named(card),
      lastEventAt: lastEventAt(ctx, everything, card),
    })),
    absences: absencesUntilNow(ctx),
    bound: db
      .select()
      .from(bindings)
      .all()
      .map(({ id, ...binding }) => {
        const card = cardOf(db, id);
        return { card: named(card), own: boundValuesOf(card), binding };
      }),
    createdAt: findOwner(ctx).createdAt,
    lastBackupAt,
  };
}

function cardOf(db: Db, id: string): Case | Task {
  return taskRows.findBy(db, "id", id) ?? caseRows.get(db, id);
}

function named(card: Case | Task) {
  return { id: card.id, ref: "lane" in card ? caseRef(card) : taskRef(card) };
}

function looseMessages(db: Db): LedgerSnapshot["looseMessages"] {
  const heldBy = sql<number>`json_array_length(${messages.taskIds}) + (${messages.sourceNote} is not null)
    + (select count(*) from ${inboxItems} item where item.message_id = messages.id)`;
  const inCalendar = sql`${messages.id} in (select message_id from ${appointments} where message_id is not null)`;
  return db
    .select({ id: messages.id, channel: messages.channel, heldBy })
    .from(messages)
    .where(and(eq(messages.state, "applied"), isNull(messages.caseId), not(inCalendar)))
    .all();
}

function sharedThreads(db: Db): LedgerSnapshot["threads"] {
  const open = and(eq(cases.id, messages.caseId), not(isOneOf(cases.lane, ENDED_LANES)));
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
      .map(named),
  }));
}

function missingNotes(db: Db): LedgerSnapshot["noteLinks"] {
  const links = db
    .select({ cardId: noteLinks.cardId, path: noteLinks.path })
    .from(linkedNotes)
    .innerJoin(noteLinks, eq(noteLinks.path, linkedNotes.path))
    .where(eq(linkedNotes.state, "missing"))
    .all();
  return links.flatMap(({ cardId, path }) => {
    const card = taskRows.findBy(db, "id", cardId) ?? caseRows.findBy(db, "id", cardId);
    return card && !boundValuesOf(card).done ? { card: named(card), path, present: false } : [];
  });
}
