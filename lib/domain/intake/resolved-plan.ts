import { SENSITIVITIES, type Sensitivity } from "../grants/sensitivity";
import { maxOnScale, keysOf } from "../values";
import { type Card, formatCaseRef, formatTaskRef } from "../work/card";
import type { Case } from "../work/case";
import { isOpenStatus, type Task } from "../work/task";
import type { IntakeItem } from "./item";
import type { Entity } from "./planner-context";
import type { IntakePlan, PlannedEntity } from "./plan";

/** An intake plan with its case, people and tasks looked up, limited to those that the plan's author may see. */
export interface ResolvedIntakePlan {
  plan: IntakePlan;
  joined: Case | undefined;
  domain: string;
  people: (PlannedEntity & { known: Entity | undefined })[];
  complete: { task: Task; reason?: string | undefined }[];
  release: ResolvedIntakePlan["complete"];
  /** The sensitivities of the cards and notes that the plan's steps name. */
  touches: Sensitivity[];
}

/** A part of an intake plan that would undo a change that a person made by hand. */
export interface ManualEditConflict {
  field: "domain" | "priority" | "lane" | "release" | "complete";
  id: string;
  what: string;
}

interface ManualEditLookups {
  wasSetByHand: (card: Card, field: string) => boolean;
  caseOfThread: () => Case | undefined;
}

export function findManualEditConflicts(
  item: IntakeItem,
  { plan, joined, people, complete, release }: Omit<ResolvedIntakePlan, "domain" | "touches">,
  { wasSetByHand, caseOfThread }: ManualEditLookups,
): ManualEditConflict[] {
  const { lane } = plan.case ?? {};
  // Ending a wait that a person set is no conflict if the item is a reply, since the wait was meant to end then.
  const isAnswer = item.from !== undefined || people.length > 0;
  const answers = (card: Card) =>
    people.some(({ known }) => card.noteRefs.some(({ path }) => path === known?.path));
  const isReleased =
    joined?.lane === "waiting" &&
    (lane === "doing" || lane === "todo") &&
    (answers(joined) ||
      release.some(({ task }) => task.caseId === joined.id) ||
      caseOfThread()?.id === joined.id);
  const wanted = { domain: plan.domain, priority: plan.priority, lane: isReleased ? undefined : lane };

  const onCase = keysOf(wanted).flatMap((field): ManualEditConflict[] =>
    joined && wanted[field] && wanted[field] !== joined[field] && wasSetByHand(joined, field)
      ? [{ field, id: joined.id, what: `the ${field} of ${formatCaseRef(joined)}` }]
      : [],
  );
  const reopened = complete.filter(
    ({ task }) => isOpenStatus(task.status) && wasSetByHand(task, "completedOn"),
  );
  const parked = isAnswer ? [] : release.filter(({ task }) => wasSetByHand(task, "status"));
  return [
    ...onCase,
    ...reopened.map(({ task }): ManualEditConflict => ({
      field: "complete",
      id: task.id,
      what: `the reopening of ${formatTaskRef(task)}`,
    })),
    ...parked.map(({ task }): ManualEditConflict => ({
      field: "release",
      id: task.id,
      what: `the wait on ${formatTaskRef(task)}`,
    })),
  ];
}

export function dropConflictFromPlan(
  plan: IntakePlan,
  joined: Case | undefined,
  { field, what, id }: ManualEditConflict,
): IntakePlan {
  const without = {
    domain: { domain: joined?.domain },
    priority: { priority: undefined },
    lane: { case: { ...plan.case, lane: undefined } },
    release: { release: plan.release.filter((todo) => todo.id !== id) },
    complete: {},
  }[field];
  return { ...plan, ...without, reasons: [...plan.reasons, `Left alone, since it was set by hand: ${what}`] };
}

/**
 * Decides an intake item's sensitivity. The owner's rule, or else `private`, is the minimum. The plan, the
 * cards that it touches, and any restricted person or thread can only raise it.
 */
export function decideItemSensitivity(
  { plan, joined, touches }: Pick<ResolvedIntakePlan, "plan" | "joined" | "touches">,
  { ruled, around }: { ruled: Sensitivity | undefined; around: Sensitivity[] },
): Sensitivity {
  return maxOnScale(
    SENSITIVITIES,
    ruled ?? "private",
    plan.sensitivity ?? "normal",
    joined?.sensitivity ?? "normal",
    ...touches,
    ...around.filter((level) => level !== "private"),
  );
}
