import { and, asc, eq, isNotNull, max, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { absences, cases, events, tasks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { type ActiveCase, activeCaseView } from "@/lib/contracts/views/agenda";
import { type Absence, absenceUntil, isStalled } from "@/lib/domain/agenda/catch-up";
import { LAST_DAY } from "@/lib/domain/agenda/days";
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
import { itemOfCase, itemOfTask, type Scope, type Section, sectionOf } from "./section";

/** What can be done comes before what is waited for, and then the nearest day. */
const firstStep = prepared((db, focus: Focus) =>
  db
    .select()
    .from(tasks)
    .where(
      and(
        eq(tasks.caseId, sql.placeholder("caseId")),
        isOneOf(tasks.status, OPEN_STATUSES),
        eq(tasks.someday, false),
        visible(tasks, focus),
      ),
    )
    .orderBy(
      isNotNull(tasks.wait),
      sql`coalesce(${tasks.plannedOn}, ${tasks.dueOn}, ${LAST_DAY})`,
      sql`+${tasks.priority}`,
      sql`+${tasks.number}`,
    )
    .limit(rowCount(1))
    .prepare(),
);

export const lastEvent = prepared((db, focus: Focus) =>
  db
    .select({
      at: max(sql<string>`(select at from ${events} where stream = own.id order by sequence desc limit 1)`),
    })
    .from(
      sql`(select id from ${tasks} where case_id = ${sql.placeholder("caseId")} and ${visible(tasks, focus) ?? sql`1`} union all select ${sql.placeholder("caseId")}) own`,
    )
    .prepare(),
);

export const listActiveCases: Query<"listActiveCases"> = (ctx, { domain, ...paging }) => {
  const page = pageOfAll(numbersIn(ctx, focusOf(ctx.actor, domain), ACTIVE_LANES), paging);
  const away = absencesUntilNow(ctx);
  return {
    ...page,
    items: page.items.map((number) => viewActiveCase(ctx, caseRows.getBy(ctx.db, "number", number), away)),
  };
};

/** Those that lack a next step, have stalled or are paused. */
export function casesToLookAt({ ctx, focus }: Scope): Section {
  const away = absencesUntilNow(ctx);
  const items = casesIn(ctx, focus, [...ACTIVE_LANES, "paused"]).flatMap((card) => {
    const { stalled, nextStep } = viewActiveCase(ctx, card, away);
    const detail =
      card.lane === "paused"
        ? "Paused"
        : [stalled && "Stalled", !nextStep && "No next step"].filter(Boolean).join(". ");
    return detail ? itemOfCase(card, { detail, ...(card.lane === "paused" && { paused: true }) }) : [];
  });
  return sectionOf(items);
}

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

function viewActiveCase(ctx: Reading, card: Case, away: Absence[]): ActiveCase {
  const [focus, which] = [focusOf(ctx.actor), { caseId: card.id }];
  const step = firstStep(ctx.db, focus).get(which);
  return project(activeCaseView, {
    ...card,
    ref: caseRef(card),
    stalled:
      card.lane === "doing" &&
      isStalled(
        lastEvent(ctx.db, focus).get(which)?.at ?? card.updatedAt,
        away,
        ctx.settings.stalledDays,
        ctx.now,
      ),
    nextStep: step ? itemOfTask(ctx, step, standingOf(step, ctx.today)) : null,
  });
}

export function absencesUntilNow(ctx: Pick<Reading, "db" | "now">): Absence[] {
  const present = absenceUntil(findOwner(ctx).lastSeenAt, ctx.now);
  return [...ctx.db.select().from(absences).all(), ...(present ? [present] : [])];
}
