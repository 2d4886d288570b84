import { and, getTableName, type SQL, sql } from "drizzle-orm";
import type { AnySQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { cases, participants, tasks, WHERE } from "@/db/schema";
import type { Actor } from "@/lib/domain/authority/actor";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import {
  limitsCards,
  maySee,
  type Reach,
  seenEverywhere,
  type Sight,
  unnamedLimit,
} from "@/lib/domain/authority/sight";
import {
  AGENDA_STREAM,
  INTAKE_STREAM,
  OVERSIGHT_STREAM,
  SETTINGS_STREAM,
  VAULT_STREAM,
} from "@/lib/domain/history/event";
import { literal } from "@/lib/domain/text";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { Reading } from "./context";
import { caseRows } from "./tables";

// The rules of lib/domain/authority/sight.ts, as SQL. Every list, count and search takes its condition from here.

/** Whose view a list is, and what they narrowed it to. */
export interface Focus {
  sight: Sight;
  domain?: string | undefined;
}

export function focusOf({ sight }: Actor, domain?: string): Focus {
  return { sight, domain };
}

/** The plus makes these filters only, so that they never draw SQLite away from the index that gives the order. */
export function visible(
  table: SQLiteTable & Record<"domain" | "sensitivity", AnySQLiteColumn>,
  { sight, domain }: Focus,
): SQL | undefined {
  return and(
    seenEverywhere(sight) === "highly_restricted" ? undefined : sql.raw(seenIn(getTableName(table), sight)),
    domain === undefined ? undefined : sql`+${table.domain} = ${domain}`,
  );
}

/** For a table with a card's `sensitivity` and `domain` and, if the sight names any cards, its `id` and `case_id`. */
export function seenIn(table: string, sight: Sight): string {
  const isIn = (column: string, values: string[] = []) =>
    values.length > 0 ? [`${column} in (${values.map(literal).join(", ")})`] : [];
  const upTo = (level: Sensitivity) => `+${table}.sensitivity <= ${SENSITIVITIES.indexOf(level)}`;
  const anyOf = (conditions: string[]) => `(${conditions.join(" or ") || "0"})`;

  const reaches = (reach: Reach) => {
    const { domains, cases, tasks } = reach.targets;
    if (!limitsCards(reach.targets)) return upTo(unnamedLimit(reach));
    const caseId = table === "cases" ? "+cases.id" : `coalesce(${table}.case_id, '')`;
    return anyOf([
      ...isIn(`+${table}.domain`, domains).map((within) => `${within} and ${upTo(unnamedLimit(reach))}`),
      ...[...isIn(`+${table}.id`, tasks), ...isIn(caseId, cases)].map(
        (named) => `${named} and ${upTo(reach.maxSensitivity)}`,
      ),
    ]);
  };
  return anyOf(sight.map((chain) => chain.map(reaches).join(" and ")));
}

/** A subquery of the streams closed to this actor; nothing for the owner. */
export function hiddenStreams({ id, role, sight }: Actor): SQL | undefined {
  if (role === "owner") return undefined;
  const among = seenEverywhere(sight) ? WHERE.hidden : sql`1`;
  return sql`(
    select id from ${tasks} where ${among} and not ${sql.raw(seenIn("tasks", sight))}
    union all select id from ${cases} where ${among} and not ${sql.raw(seenIn("cases", sight))}
    union all select id from ${participants} where id <> ${id}
    union all select ${SETTINGS_STREAM}
    union all select ${AGENDA_STREAM} union all select ${INTAKE_STREAM}
    union all select ${VAULT_STREAM} union all select ${OVERSIGHT_STREAM})`;
}

/** A task can be seen without its case, by a grant that names only the task. */
export function visibleCase({ db, actor }: Reading, caseId: string | null): Case | undefined {
  const card = caseId === null ? undefined : caseRows.get(db, caseId);
  return card && maySee(actor, card) ? card : undefined;
}

/** A case is never more sensitive than its task, so only a task that is seen by name can have a hidden one. */
export function seesCaseOf(ctx: Reading, { caseId, domain, sensitivity }: Task): boolean {
  return maySee(ctx.actor, { caseId, domain, sensitivity }) || visibleCase(ctx, caseId) !== undefined;
}
