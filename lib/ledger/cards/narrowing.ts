import { and, count, eq, inArray, type SQL, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { cases, tasks } from "@/db/schema";
import { termsOf } from "@/lib/domain/search/terms";
import { keysOf } from "@/lib/domain/values";
import type { CardKind, Priority } from "@/lib/domain/work/card";
import type { Reading } from "../context";
import { idsOfCardsWith } from "../search/card-index";
import { type Focus, visible } from "../visibility";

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
  // By number, which the lane's index holds, so that no row is read to be turned down.
  ids: (table, ids) =>
    sql`+${table.number} in (select found.number from json_each(${ids}) as listed cross join ${table} as found on found.id = listed.value)`,
  priorities: (table, list) => sql`+${table.priority} in (select value from json_each(${list}))`,
  tag: (table, tag) =>
    sql`exists (select 1 from json_each(${table.tags}) where value = ${tag} collate nocase)`,
  assignee: (_, id) => sql`+${tasks.assignee} = ${id}`,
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
      .where(and(inArray(sql`${state}`, states), narrowedBy(table, given), visible(table, focus)))
      .prepare();
  },
);

/** No count is kept for these, so the lanes are walked. */
export function countNarrowed(
  { db }: Reading,
  kind: CardKind,
  states: readonly string[],
  focus: Focus,
  narrowing: Narrowing,
): number {
  return counting(db, kind, [...states], focus, keysOf(narrowing)).get(narrowing)?.total ?? 0;
}
