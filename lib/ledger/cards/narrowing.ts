import { and, count, eq, type SQL, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { cases, tasks, WHERE } from "@/db/schema";
import { isOneOf } from "@/db/schema/columns";
import { termsOf } from "@/lib/domain/search/terms";
import { keysOf } from "@/lib/domain/values";
import type { CardKind, Priority } from "@/lib/domain/work/card";
import type { Reading } from "../context";
import { idsOfCardsWith } from "../search/card-index";
import { type Focus, visible } from "../visibility";
import { countCards } from "./count";

/** What a list of cards can be narrowed by, besides its lanes and its domain. */
interface Asked {
  q?: string | undefined;
  priority?: Priority[] | undefined;
  tag?: string | undefined;
  assignee?: string | undefined;
}

/** The values for the placeholders of `narrowedBy`. Lists are JSON. */
export type Narrowing = Partial<Record<"ids" | "priorities" | "tag" | "assignee" | "caseId", string>>;

export async function narrowingOf(
  ctx: Reading,
  { q = "", priority, tag, assignee }: Asked,
): Promise<Narrowing> {
  const terms = termsOf(q);
  return {
    ...(terms.length > 0 && { ids: JSON.stringify(await idsOfCardsWith(ctx, terms)) }),
    ...(priority && { priorities: JSON.stringify(priority) }),
    ...(tag && { tag }),
    ...(assignee && { assignee }),
  };
}

const CONDITIONS: Record<keyof Narrowing, (table: typeof cases | typeof tasks, value: SQL) => SQL> = {
  ids: (table, ids) => sql`${table.id} in (select value from json_each(${ids}))`,
  priorities: (table, list) => sql`+${table.priority} in (select value from json_each(${list}))`,
  tag: (table, tag) =>
    sql`${WHERE.tagged} and exists (select 1 from json_each(${table.tags}) where value = ${tag} collate nocase)`,
  assignee: (_, id) => eq(tasks.assignee, id),
  caseId: (_, id) => eq(tasks.caseId, id),
};

export function narrowedBy(table: typeof cases | typeof tasks, given: (keyof Narrowing)[]): SQL | undefined {
  return and(...given.map((name) => CONDITIONS[name](table, sql`${sql.placeholder(name)}`)));
}

const counting = prepared(
  (db, kind: CardKind, states: string[], focus: Focus, given: (keyof Narrowing)[]) => {
    const [table, state] = kind === "case" ? [cases, cases.lane] : [tasks, tasks.status];
    return db
      .select({ total: count() })
      .from(table)
      .where(and(isOneOf(sql`+${state}`, states), narrowedBy(table, given), visible(table, focus)))
      .prepare();
  },
);

/** These have an index that leads to their few cards, where a lane would have to be walked. */
export function isSelective(given: (keyof Narrowing)[]): boolean {
  return given.some((name) => name !== "priorities");
}

export function countNarrowed(
  ctx: Reading,
  kind: CardKind,
  states: readonly string[],
  focus: Focus,
  narrowing: Narrowing,
): number {
  const given = keysOf(narrowing);
  if (isSelective(given)) return counting(ctx.db, kind, [...states], focus, given).get(narrowing)?.total ?? 0;
  const { priorities } = narrowing;
  return countCards(
    ctx,
    kind,
    states,
    focus,
    priorities ? (JSON.parse(priorities) as Priority[]) : undefined,
  );
}
