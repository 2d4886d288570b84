import { and, desc, eq, exists, inArray, isNotNull, max, sql, type SQLWrapper } from "drizzle-orm";
import { cachedStatement, type Db, selectAll } from "@/db/queries";
import { absences, cases, events, tasks } from "@/db/schema";
import { activeCaseView } from "@/lib/contracts/views/agenda";
import { type OwnerAbsence, detectAbsence, stalledCaseCutoff } from "@/lib/domain/agenda/catch-up";
import { MAX_DATE } from "@/lib/domain/agenda/days";
import type { Instant } from "@/lib/domain/agenda/time";
import { formatCaseRef } from "@/lib/domain/work/card";
import { ACTIVE_LANES, type Case, type Lane } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { findOwner } from "../auth/find-participant";
import type { QueryHandler, ReadContext } from "../context";
import { viewPage } from "../paging";
import { caseRows } from "../tables";
import { pickViewFields } from "../views";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { describeMainTaskDate } from "./dated-cards";
import { caseToAgendaItem, taskToAgendaItem, type AgendaQuery, type AgendaSection } from "./section";

const whereOpenStepOfCase = (caseId: SQLWrapper, focus: VisibilityFilter) =>
  and(
    eq(tasks.caseId, caseId),
    inArray(tasks.status, OPEN_STATUSES),
    eq(tasks.someday, false),
    whereVisible(tasks, focus),
  );

/** Tasks that can be done sort before tasks that are waiting, and then by the earliest date. */
const nextStepQuery = cachedStatement((db, focus: VisibilityFilter) =>
  db
    .select()
    .from(tasks)
    .where(whereOpenStepOfCase(sql.placeholder("caseId"), focus))
    .orderBy(
      isNotNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, ${tasks.dueOn}, ${MAX_DATE})`,
      tasks.priority,
      tasks.number,
    )
    .limit(1)
    .prepare(),
);

const lastCaseEventQuery = cachedStatement((db, focus: VisibilityFilter) => {
  const caseId = sql.placeholder("caseId");
  const cards = db
    .select({ id: tasks.id })
    .from(tasks)
    .where(and(eq(tasks.caseId, caseId), whereVisible(tasks, focus)))
    .unionAll(db.select({ id: cases.id }).from(cases).where(eq(cases.id, caseId)))
    .as("cards");
  const lastEvent = db
    .select({ at: events.at })
    .from(events)
    .where(eq(events.stream, cards.id))
    .orderBy(desc(events.sequence))
    .limit(1);
  return db
    .select({ at: max(lastEvent) })
    .from(cards)
    .prepare();
});

export function lastCaseActivityAt(
  { db }: Pick<ReadContext, "db">,
  focus: VisibilityFilter,
  card: Pick<Case, "id" | "updatedAt">,
): Instant {
  return lastCaseEventQuery(db, focus).get({ caseId: card.id })?.at ?? card.updatedAt;
}

export const listActiveCases: QueryHandler<"listActiveCases"> = (ctx, { domain, ...paging }) => {
  const numbers = caseNumbersInLanes(ctx.db, visibilityFilterFor(ctx.actor, domain), ACTIVE_LANES);
  const cutoff = getStallCutoff(ctx);
  return viewPage(numbers, paging, (number) =>
    viewActiveCase(ctx, caseRows.getBy(ctx.db, "number", number), cutoff),
  );
};

/** Returns the cases that have no next step, have stalled or are paused, for the weekly review. */
export function casesNeedingAttention({ ctx, focus, limit }: AgendaQuery): AgendaSection {
  const cutoff = getStallCutoff(ctx);
  const steps = ctx.db.select({ id: tasks.id }).from(tasks).where(whereOpenStepOfCase(cases.id, ctx.actor));
  const neglected = [...ACTIVE_LANES, "paused" as const]
    .flatMap((lane) =>
      ctx.db
        .select({ id: cases.id, lane: cases.lane, updatedAt: cases.updatedAt, hasStep: exists(steps) })
        .from(cases)
        .where(and(eq(cases.lane, lane), whereVisible(cases, focus)))
        .orderBy(cases.position)
        .all(),
    )
    .filter((card) => card.lane === "paused" || !card.hasStep || hasStalled(ctx, card, cutoff));

  const items = neglected.slice(0, limit).map(({ id, hasStep }) => {
    const card = caseRows.get(ctx.db, id);
    if (card.lane === "paused") return caseToAgendaItem(card, { detail: "Paused", paused: true });
    const faults = [hasStalled(ctx, card, cutoff) && "Stalled", !hasStep && "No next step"];
    return caseToAgendaItem(card, { detail: faults.filter(Boolean).join(". ") });
  });
  return { total: neglected.length, items };
}

function hasStalled(ctx: ReadContext, card: Pick<Case, "id" | "lane" | "updatedAt">, cutoff: Instant) {
  return card.lane === "doing" && lastCaseActivityAt(ctx, visibilityFilterFor(ctx.actor), card) <= cutoff;
}

const getStallCutoff = (ctx: ReadContext) =>
  stalledCaseCutoff(listOwnerAbsences(ctx), ctx.settings.stalledDays, ctx.now);

export function listCasesInLane(db: Db, lane: Lane) {
  return selectAll(db, cases, eq(cases.lane, lane), cases.position);
}

function caseNumbersInLanes(db: Db, focus: VisibilityFilter, lanes: readonly Lane[]) {
  return lanes.flatMap((lane) =>
    db
      .select({ number: cases.number })
      .from(cases)
      .where(and(eq(cases.lane, lane), whereVisible(cases, focus)))
      .orderBy(cases.position)
      .all()
      .map(({ number }) => number),
  );
}

function viewActiveCase(ctx: ReadContext, card: Case, cutoff: Instant) {
  const step = nextStepQuery(ctx.db, visibilityFilterFor(ctx.actor)).get({ caseId: card.id });
  return pickViewFields(activeCaseView, {
    ...card,
    ref: formatCaseRef(card),
    stalled: hasStalled(ctx, card, cutoff),
    nextStep: step ? taskToAgendaItem(ctx, step, describeMainTaskDate(step, ctx.today)) : null,
  });
}

export function listOwnerAbsences(ctx: Pick<ReadContext, "db" | "now">): OwnerAbsence[] {
  const present = detectAbsence(findOwner(ctx).lastSeenAt, ctx.now);
  return [...ctx.db.select().from(absences).all(), ...(present ? [present] : [])];
}
