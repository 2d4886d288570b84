import { SENSITIVITIES, type Sensitivity } from "../authority/sensitivity";
import { greatest, keysOf } from "../values";
import { type Card, caseRef, taskRef } from "../work/card";
import type { Case } from "../work/case";
import { isOpen, type Task } from "../work/task";
import type { Item } from "./item";
import type { Entity } from "./knowledge";
import type { Plan, PlannedEntity } from "./plan";
import { usualSensitivity } from "./source-note";

/** A plan with its names looked up, as its maker can see them. */
export interface Checked {
  plan: Plan;
  joined: Case | undefined;
  domain: string;
  people: (PlannedEntity & { known: Entity | undefined })[];
  complete: { task: Task; reason?: string | undefined }[];
  release: Checked["complete"];
}

/** A part of a plan that would undo what a person did by hand. */
export interface Reversal {
  field: "domain" | "priority" | "lane" | "release" | "complete";
  id: string;
  what: string;
}

interface Past {
  wasSetByHand: (card: Card, field: string) => boolean;
  caseOfThread: () => Case | undefined;
}

export function reversalsIn(
  item: Item,
  { plan, joined, people, complete, release }: Omit<Checked, "domain">,
  { wasSetByHand, caseOfThread }: Past,
): Reversal[] {
  const { lane } = plan.case ?? {};
  // A wait that somebody set is meant to end when the answer comes.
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

  const onCase = keysOf(wanted).flatMap((field): Reversal[] =>
    joined && wanted[field] && wanted[field] !== joined[field] && wasSetByHand(joined, field)
      ? [{ field, id: joined.id, what: `the ${field} of ${caseRef(joined)}` }]
      : [],
  );
  const reopened = complete.filter(({ task }) => isOpen(task.status) && wasSetByHand(task, "completedOn"));
  const parked = isAnswer ? [] : release.filter(({ task }) => wasSetByHand(task, "status"));
  return [
    ...onCase,
    ...reopened.map(({ task }): Reversal => ({
      field: "complete",
      id: task.id,
      what: `the reopening of ${taskRef(task)}`,
    })),
    ...parked.map(({ task }): Reversal => ({
      field: "release",
      id: task.id,
      what: `the wait on ${taskRef(task)}`,
    })),
  ];
}

export function giveWay(plan: Plan, joined: Case | undefined, { field, what, id }: Reversal): Plan {
  const without = {
    domain: { domain: joined?.domain },
    priority: { priority: undefined },
    lane: { case: { ...plan.case, lane: undefined } },
    release: { release: plan.release.filter((todo) => todo.id !== id) },
    complete: {},
  }[field];
  return { ...plan, ...without, reasons: [...plan.reasons, `Left alone, since it was set by hand: ${what}`] };
}

/** The owner's rule decides the least. A plan can only raise it, as do the case and a restricted person. */
export function sensitivityOfItem(
  item: Item,
  { plan, joined }: Pick<Checked, "plan" | "joined">,
  { ruled, ofPeople }: { ruled: Sensitivity | undefined; ofPeople: Sensitivity[] },
): Sensitivity {
  return greatest(
    SENSITIVITIES,
    ruled ?? usualSensitivity(item.channel),
    plan.sensitivity ?? "normal",
    joined?.sensitivity ?? "normal",
    ...ofPeople.filter((level) => level !== "private"),
  );
}
