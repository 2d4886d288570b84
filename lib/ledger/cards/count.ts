import { and, count, eq, getTableName, inArray, or, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { cardCounts, cases, tasks } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { limitsCards, type Reach } from "@/lib/domain/authority/sight";
import { type CardKind, PRIORITIES, type Priority } from "@/lib/domain/work/card";
import type { Reading } from "../context";
import { type Focus, seenIn, visible } from "../visibility";

const sumOf = prepared((db, kind: CardKind, states: string[], priorities: Priority[], focus: Focus) =>
  db
    .select({ total: sql<number>`coalesce(sum(${cardCounts.count}), 0)` })
    .from(cardCounts)
    .where(
      and(
        eq(cardCounts.kind, kind),
        isOneOf(cardCounts.state, states),
        isOneOf(sql`+priority`, priorities),
        visible(cardCounts, focus),
      ),
    )
    .prepare(),
);

/** The kept counts know domains and not cards, so those that are seen only by name are counted apart. */
export function countCards(
  { db }: Reading,
  kind: CardKind,
  states: readonly string[],
  focus: Focus,
  priorities: readonly Priority[] = PRIORITIES,
): number {
  const named = focus.sight
    .flat()
    .flatMap(({ targets }) => [...(targets.cases ?? []), ...(targets.tasks ?? [])]);
  const unnamed = focus.sight.map((chain) => chain.map(withoutNames));
  const kept = sumOf(db, kind, [...states], [...priorities], { ...focus, sight: unnamed }).get()?.total ?? 0;
  if (named.length === 0) return kept;

  const [table, state] = kind === "case" ? [cases, cases.lane] : [tasks, tasks.status];
  const onlyByName = and(
    or(inArray(table.id, named), kind === "task" ? inArray(tasks.caseId, named) : undefined),
    isOneOf(sql`+${state}`, states),
    isOneOf(sql`+priority`, priorities),
    visible(table, focus),
    sql.raw(`not ${seenIn(getTableName(table), unnamed)}`),
  );
  return kept + (db.select({ n: count() }).from(table).where(onlyByName).get()?.n ?? 0);
}

function withoutNames({ maxSensitivity, targets }: Reach): Reach {
  return { maxSensitivity, targets: limitsCards(targets) ? { domains: targets.domains ?? [] } : {} };
}
