import { accept, type Decision, refuse, type Refused } from "../decision";
import { keysOf, same } from "../values";
import { POLICY_FIELDS } from "../work/policy";
import type { EventType, Fields, Payload } from "./event";

const REVERSIBLE = [
  "case.edited",
  "case.moved",
  "task.edited",
  "task.moved",
  "occurrence.completed",
  "occurrence.skipped",
  "list.changed",
  "appointment.created",
  "appointment.edited",
  "note.queued",
] as const satisfies EventType[];
export type ReversibleType = (typeof REVERSIBLE)[number];

/** Work by somebody who relied on the card as it then was. */
const BUILDS_ON: readonly EventType[] = ["task.claimed", "task.submitted", "task.reviewed"];
/** A status is legal only under some policies, so these go back together or not at all. */
const ENTANGLED: readonly string[] = ["status", ...POLICY_FIELDS];
/** These record who did what, and are never wound back. */
const ONE_WAY: readonly string[] = ["contextVersion", "policyAgents", "policyByPerson"];

export function isReversible(types: EventType[]): boolean {
  return types.length > 0 && types.every((type) => REVERSIBLE.some((known) => known === type));
}

export function cannotUndo(why: string): Refused {
  return refuse("illegal_transition", `That cannot be undone: ${why}.`, "Change the card by hand instead.");
}

/** The fields to put back. Later changes stand in the way unless they cancel out. */
export function decideUndo(
  present: Fields,
  { before = {} }: Payload,
  later: (Payload & { type: EventType })[],
): Decision<Fields> {
  if (later.some(({ type }) => BUILDS_ON.includes(type)))
    return cannotUndo("the task has been worked on since");

  const fields = keysOf(before).filter((field) => !ONE_WAY.includes(field));
  const watched = fields.some((field) => ENTANGLED.includes(field)) ? [...fields, ...ENTANGLED] : fields;
  const leftAs = later.reduceRight<Fields>((values, event) => ({ ...values, ...event.before }), {});
  const changed = watched.find((field) => field in leftAs && !same(leftAs[field], present[field]));
  if (changed) return cannotUndo(`its ${changed} has changed since`);
  return accept(Object.fromEntries(fields.map((field) => [field, before[field]])));
}
