import { and, count, eq, inArray, lt, ne, or, sql } from "drizzle-orm";
import { cachedStatement, pickColumns, selectAll, updateRows } from "@/db/queries";
import { appointments, messages, tasks } from "@/db/schema";
import type { CardName } from "@/lib/contracts/views/cards";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maxOnScale, sum } from "@/lib/domain/values";
import { formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { OPEN_STATUSES, type TaskStatus } from "@/lib/domain/work/task";
import { changeTask } from "../cards/change";
import type { ReadContext, WriteContext } from "../context";
import { raiseSensitivityToMatchCase } from "../intake/raise-sensitivity";
import { revokeClaimIfTaskHidden } from "../leases/end-run";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";

const taskCountsByStatusQuery = cachedStatement((db, focus: VisibilityFilter) =>
  db
    .select({ status: tasks.status, count: count() })
    .from(tasks)
    .where(and(eq(tasks.caseId, sql.placeholder("caseId")), whereVisible(tasks, focus)))
    .groupBy(tasks.status)
    .prepare(),
);

/** Runs one query, and returns a function that counts the case's visible tasks in any set of statuses. */
export function createCaseTaskCounter({ db }: ReadContext, caseId: string, focus: VisibilityFilter) {
  const rows = taskCountsByStatusQuery(db, focus).all({ caseId });
  return (statuses: readonly TaskStatus[]) =>
    sum(rows.map((row) => (statuses.includes(row.status) ? row.count : 0)));
}

/** Tasks that are hidden from the actor are left out, so that a refusal cannot name them. */
export function listOpenTasksOfCase({ db, actor }: ReadContext, card: Case) {
  const open = and(
    eq(tasks.caseId, card.id),
    inArray(tasks.status, OPEN_STATUSES),
    whereVisible(tasks, actor),
  );
  return selectAll(db, tasks, open, tasks.number);
}

export const INHERITED_FROM_CASE_REASON = "It follows its case";

/**
 * Gives a case's tasks, messages and appointments the case's domain, and raises them and their source notes to at
 * least its sensitivity.
 */
export function propagateCaseDomainAndSensitivity(tx: WriteContext, card: Case) {
  for (const table of [messages, appointments])
    updateRows(tx.db, table, eq(table.caseId, card.id), { domain: card.domain });
  raiseSensitivityToMatchCase(tx, card);
  const differing = and(
    eq(tasks.caseId, card.id),
    or(ne(tasks.domain, card.domain), lt(tasks.sensitivity, card.sensitivity)),
  );
  for (const task of selectAll(tx.db, tasks, differing)) {
    const sensitivity = maxOnScale(SENSITIVITIES, task.sensitivity, card.sensitivity);
    const event = { type: "task.edited", reason: INHERITED_FROM_CASE_REASON } as const;
    revokeClaimIfTaskHidden(tx, changeTask(tx, task, { domain: card.domain, sensitivity }, event));
  }
}

const droppedTasksQuery = cachedStatement((db, focus: VisibilityFilter) =>
  db
    .select(pickColumns(tasks, ["id", "number", "title"]))
    .from(tasks)
    .where(and(eq(tasks.droppedWith, sql.placeholder("caseId")), whereVisible(tasks, focus)))
    .prepare(),
);

export function listTasksDroppedWithCase({ db, actor }: ReadContext, card: Case): CardName[] {
  return droppedTasksQuery(db, visibilityFilterFor(actor))
    .all({ caseId: card.id })
    .map(({ number, ...task }) => ({ ...task, ref: formatTaskRef({ number }) }));
}
