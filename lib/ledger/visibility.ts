import { and, eq, inArray, isNotNull, lte, ne, not, or, type SQL, sql } from "drizzle-orm";
import { type AnySQLiteColumn, unionAll } from "drizzle-orm/sqlite-core";
import { inJsonList, subquery } from "@/db/queries";
import { cases, events, participants, tasks, CARD_INDEX_CONDITIONS } from "@/db/schema";
import type { Actor } from "@/lib/domain/auth/actor";
import {
  hasCardTargets,
  maySeeCard,
  type GrantScope,
  maxSensitivityOnAllCards,
  type Visibility,
  scopeCoversCard,
  maxUntargetedSensitivity,
} from "@/lib/domain/grants/visibility";
import {
  AGENDA_STREAM,
  INTAKE_STREAM,
  GUARDRAILS_STREAM,
  SETTINGS_STREAM,
  VAULT_STREAM,
} from "@/lib/domain/history/event";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "./context";
import { caseRows } from "./tables";

// The domain's visibility rules (`maySeeCard` and others), as SQL. Every list, count and search gets its condition
// here.

/** Limits a query to the rows that a reader may see and, optionally, to one domain. */
export interface VisibilityFilter {
  visibility: Visibility;
  domain?: string | undefined;
}

export function visibilityFilterFor({ visibility }: Actor, domain?: string): VisibilityFilter {
  return { visibility, domain };
}

/** The table of cases, or a table whose rows can belong to a case. */
type GuardedTable = typeof cases | Record<"id" | "caseId" | "domain" | "sensitivity", AnySQLiteColumn>;

const NO_ROWS = sql`false`;
const OWNER_ONLY_STREAMS = [SETTINGS_STREAM, AGENDA_STREAM, INTAKE_STREAM, VAULT_STREAM, GUARDRAILS_STREAM];

/** Returns the condition for the rows that the reader may see in the chosen domain. */
export function whereVisible(table: GuardedTable, { visibility, domain }: VisibilityFilter): SQL | undefined {
  return and(
    maxSensitivityOnAllCards(visibility) === "highly_restricted"
      ? undefined
      : whereGranted(table, visibility),
    domain === undefined ? undefined : eq(table.domain, domain),
  );
}

/** Matches the rows that every grant in at least one of the reader's chains covers. */
function whereGranted(table: GuardedTable, visibility: Visibility) {
  const chains = visibility.map((chain) => and(...chain.map((scope) => whereInScope(table, scope))));
  return or(...chains) ?? NO_ROWS;
}

function whereInScope(table: GuardedTable, scope: GrantScope) {
  const untargeted = lte(table.sensitivity, maxUntargetedSensitivity(scope));
  if (!hasCardTargets(scope.targets)) return untargeted;

  const { domains, cases: caseIds, tasks: taskIds } = scope.targets;
  const targeted = lte(table.sensitivity, scope.maxSensitivity);
  const caseId = "caseId" in table ? table.caseId : table.id;
  return (
    or(
      domains && and(inArray(table.domain, domains), untargeted),
      taskIds && and(inJsonList(table.id, taskIds), targeted),
      // A row without a case must give false and not null, because callers also negate this condition.
      caseIds && and(isNotNull(caseId), inJsonList(caseId, caseIds), targeted),
    ) ?? NO_ROWS
  );
}

/** Returns the condition for the events that the actor may not read, or undefined for the owner. */
export function whereEventHidden({ id, role, visibility }: Actor): SQL | undefined {
  if (role === "owner") return undefined;
  const sensitiveOnly = maxSensitivityOnAllCards(visibility) ? CARD_INDEX_CONDITIONS.hidden : undefined;
  const hiddenCards = (table: typeof cases | typeof tasks) =>
    subquery
      .select({ id: table.id })
      .from(table)
      .where(and(sensitiveOnly, not(whereGranted(table, visibility))));
  const others = subquery.select({ id: participants.id }).from(participants).where(ne(participants.id, id));
  return or(
    inArray(events.stream, OWNER_ONLY_STREAMS),
    inArray(events.stream, unionAll(hiddenCards(tasks), hiddenCards(cases), others)),
  );
}

/** Returns the case, or undefined if the actor may not see it. A grant can show a task without showing its case. */
export function getCaseIfVisible({ db, actor }: ReadContext, caseId: string | null): Case | undefined {
  const card = caseRows.find(db, caseId);
  return card && maySeeCard(actor, card) ? card : undefined;
}

/**
 * Returns true if the reader may see the name of the task's case. A case is never more sensitive than its task, so it
 * is hidden only from a reader whose grant names the task alone. Access to a private task that the reader is working
 * on or reviewing includes the case's name.
 */
export function maySeeCaseName(ctx: ReadContext, { id, caseId, domain, sensitivity }: Task) {
  const tellsName = (reach: GrantScope) =>
    scopeCoversCard(reach, { caseId, domain, sensitivity }) ||
    (reach.withCaseNames && reach.targets.tasks?.includes(id));
  return (
    ctx.actor.visibility.some((chain) => chain.every(tellsName)) ||
    getCaseIfVisible(ctx, caseId) !== undefined
  );
}
