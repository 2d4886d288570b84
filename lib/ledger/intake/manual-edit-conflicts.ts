import type { IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import {
  type ResolvedIntakePlan,
  dropConflictFromPlan,
  type ManualEditConflict,
  findManualEditConflicts,
} from "@/lib/domain/intake/resolved-plan";
import { findCase, findTask } from "../cards/find";
import type { ReadContext } from "../context";
import { wasFieldSetByPerson } from "../history/manual-changes";
import { findCaseOfThread } from "./planner-context";

export function listManualEditConflicts(
  ctx: ReadContext,
  item: IntakeItem,
  checked: Omit<ResolvedIntakePlan, "domain" | "touches">,
): ManualEditConflict[] {
  return findManualEditConflicts(item, checked, {
    wasSetByHand: (card, field) => wasFieldSetByPerson(ctx, card, field),
    caseOfThread: () => findCaseOfThread(ctx, item),
  });
}

/**
 * Removes the parts of a built-in plan that would reverse a person's manual edit. A caller's plan is refused instead.
 */
export function dropManualEditConflicts(
  ctx: ReadContext,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
): IntakePlan {
  const joined = plan.case?.id === undefined ? undefined : findCase(ctx, plan.case.id);
  const people = plan.entities.map((wanted) => ({
    ...wanted,
    known: entities.find(({ path }) => path === wanted.path),
  }));
  const release = plan.release.map(({ id }) => ({ task: findTask(ctx, id) }));
  return listManualEditConflicts(ctx, item, { plan, joined, people, complete: [], release }).reduce(
    (kept, reversal) => dropConflictFromPlan(kept, joined, reversal),
    plan,
  );
}
