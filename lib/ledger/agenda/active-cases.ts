import { and, asc, eq, exists, isNotNull, max, sql, type SQLWrapper } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { absences, cases, events, tasks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { type ActiveCase, activeCaseView } from "@/lib/contracts/views/agenda";
import { type Absence, absenceUntil, stallCutoff } from "@/lib/domain/agenda/catch-up";
import { LAST_DAY } from "@/lib/domain/agenda/days";
import type { Instant } from "@/lib/domain/agenda/time";
import { caseRef } from "@/lib/domain/work/card";
import { ACTIVE_LANES, type Case, type Lane } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { findOwner } from "../access/directory";
import type { Query, Reading } from "../context";
import { pageOfAll } from "../paging";
import { caseRows } from "../tables";
import { project } from "../views";
import { type Focus, focusOf, visible } from "../visibility";
import { standingOf } from "./dated-cards";
import { itemOfCase, itemOfTask, type Scope, type Section } from "./section";

const isStepOf = (caseId: SQLWrapper, focus: Focus) =>
  and(
    eq(tasks.caseId, caseId),
    isOneOf(tasks.status, OPEN_STATUSES),
    eq(tasks.someday, false),
    visible(tasks, focus),
  );

/** What can be done comes before what is waited for, and then the nearest day. */
const firstStep = prepared((db, focus: Focus) =>
  db
    .select()
    .from(tasks)
    .where(isStepOf(sql.placeholder("caseId"), focus))
    .orderBy(
      isNotNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, ${tasks.dueOn}, ${LAST_DAY})`,
      sql`+${tasks.priority}`,
      sql`+${tasks.number}`,
    )
    .limit(rowCount(1))
    .prepare(),
);

const lastEvent = prepared((db, focus: Focus) =>
  db
    .select({
      at: max(sql<string>`(select at from ${events} where stream = own.id order by sequence desc limit 1)`),
    })
    .from(
      sql`(select id from ${tasks} where case_id = ${sql.placeholder("caseId")} and ${visible(tasks, focus) ?? sql`1`} union all select ${sql.placeholder("caseId")}) own`,
    )
    .prepare(),
);

export function lastEventAt(
  { db }: Pick<Reading, "db">,
  focus: Focus,
  card: Pick<Case, "id" | "updatedAt">,
): Instant {
  return lastEvent(db, focus).get({ caseId: card.id })?.at ?? card.updatedAt;
}

export const listActiveCases: Query<"listActiveCases"> = (ctx, { domain, ...paging }) => {
  const page = pageOfAll(numbersIn(ctx, focusOf(ctx.actor, domain), ACTIVE_LANES), paging);
  const cutoff = stallCutoffOf(ctx);
  return {
    ...page,
    items: page.items.map((number) => viewActiveCase(ctx, caseRows.getBy(ctx.db, "number", number), cutoff)),
  };
};

/** Those that lack a next step, have stalled or are paused. */
export function casesToLookAt({ ctx, focus, limit }: Scope): Section {
  const cutoff = stallCutoffOf(ctx);
  const steps = ctx.db
    .select({ id: tasks.id })
    .from(tasks)
    .where(isStepOf(cases.id, focusOf(ctx.actor)));
  const wanting = [...ACTIVE_LANES, "paused" as const]
    .flatMap((lane) =>
      ctx.db
        .select({ id: cases.id, lane: cases.lane, updatedAt: cases.updatedAt, hasStep: exists(steps) })
        .from(cases)
        .where(and(eq(cases.lane, lane), visible(cases, focus)))
        .orderBy(asc(cases.position))
        .all(),
    )
    .filter((card) => card.lane === "paused" || !card.hasStep || hasStalled(ctx, card, cutoff));

  const items = wanting.slice(0, limit).map(({ id, hasStep }) => {
    const card = caseRows.get(ctx.db, id);
    if (card.lane === "paused") return itemOfCase(card, { detail: "Paused", paused: true });
    const faults = [hasStalled(ctx, card, cutoff) && "Stalled", !hasStep && "No next step"];
    return itemOfCase(card, { detail: faults.filter(Boolean).join(". ") });
  });
  return { total: wanting.length, items };
}

function hasStalled(ctx: Reading, card: Pick<Case, "id" | "lane" | "updatedAt">, cutoff: Instant): boolean {
  return card.lane === "doing" && lastEventAt(ctx, focusOf(ctx.actor), card) <= cutoff;
}

const stallCutoffOf = (ctx: Reading) => stallCutoff(absencesUntilNow(ctx), ctx.settings.stalledDays, ctx.now);

export function casesIn(ctx: Pick<Reading, "db">, focus: Focus, lanes: readonly Lane[]): Case[] {
  return numbersIn(ctx, focus, lanes).map((number) => caseRows.getBy(ctx.db, "number", number));
}

function numbersIn({ db }: Pick<Reading, "db">, focus: Focus, lanes: readonly Lane[]): number[] {
  return lanes.flatMap((lane) =>
    db
      .select({ number: cases.number })
      .from(cases)
      .where(and(eq(cases.lane, lane), visible(cases, focus)))
      .orderBy(asc(cases.position))
      .all()
      .map(({ number }) => number),
  );
}

function viewActiveCase(ctx: Reading, card: Case, cutoff: Instant): ActiveCase {
  const step = firstStep(ctx.db, focusOf(ctx.actor)).get({ caseId: card.id });
  return project(activeCaseView, {
    ...card,
    ref: caseRef(card),
    stalled: hasStalled(ctx, card, cutoff),
    nextStep: step ? itemOfTask(ctx, step, standingOf(step, ctx.today)) : null,
  });
}

export function absencesUntilNow(ctx: Pick<Reading, "db" | "now">): Absence[] {
  const present = absenceUntil(findOwner(ctx).lastSeenAt, ctx.now);
  return [...ctx.db.select().from(absences).all(), ...(present ? [present] : [])];
}
