import { OPEN_STATUSES, type Status } from "./task";

/** Those who ask for a status by name. */
export type Asker = "person" | "holder" | "operator" | "author";
/** Operations that move a task as their consequence. */
export type Cause = "claim" | "work" | "submission" | "review" | "expiry" | "policy" | "decision" | "repeat";
export type Need = "policy" | "wait" | "reason" | "closeout";

export interface Step {
  from: readonly Status[];
  to: Status;
  by: readonly (Asker | Cause)[];
  /** Left out, the step is for every task. */
  only?: "todo" | "reviewed";
  needs?: Need;
}

const HELD: Status[] = ["claimed", "active"];
const PARKED: Status[] = ["waiting", "blocked"];
const ENDED: Status[] = ["closed", "cancelled"];

/** Every move that a task can make. Drop targets, `nextActions` and the manual's diagram are read from it. */
export const LIFECYCLE: readonly Step[] = [
  { from: ["draft"], to: "ready", by: ["person"], needs: "policy" },
  { from: ["ready"], to: "draft", by: ["person"] },

  { from: ["ready"], to: "active", by: ["person"], only: "todo" },
  { from: ["active"], to: "ready", by: ["person"], only: "todo" },
  { from: ["ready", "active"], to: "waiting", by: ["person", "operator"], only: "todo", needs: "wait" },
  { from: ["ready", "active"], to: "blocked", by: ["person", "operator"], only: "todo", needs: "wait" },
  { from: PARKED, to: "ready", by: ["person", "operator"], only: "todo" },
  { from: ["draft", "ready", "active", ...PARKED], to: "closed", by: ["person", "operator"], only: "todo" },
  { from: ["ready", "active", ...PARKED], to: "draft", by: ["policy"], only: "todo" },
  { from: ENDED, to: "ready", by: ["person"], only: "todo" },

  { from: ["ready"], to: "claimed", by: ["claim"], only: "reviewed" },
  { from: ["claimed"], to: "active", by: ["work"], only: "reviewed" },
  { from: HELD, to: "ready", by: ["holder", "person", "expiry", "policy"], only: "reviewed" },
  { from: ["ready", ...HELD], to: "waiting", by: ["holder", "person"], only: "reviewed", needs: "wait" },
  { from: ["ready", ...HELD], to: "blocked", by: ["holder", "person"], only: "reviewed", needs: "wait" },
  { from: HELD, to: "blocked", by: ["submission", "expiry"], only: "reviewed" },
  { from: PARKED, to: "ready", by: ["person"], only: "reviewed", needs: "policy" },
  { from: ["waiting"], to: "ready", by: ["decision"], only: "reviewed" },
  { from: ["active"], to: "submitted", by: ["submission"], only: "reviewed" },
  { from: ["submitted"], to: "accepted", by: ["review", "submission"], only: "reviewed" },
  { from: ["submitted"], to: "ready", by: ["review", "policy"], only: "reviewed" },
  { from: ["submitted"], to: "blocked", by: ["review"], only: "reviewed" },
  { from: ["submitted"], to: "cancelled", by: ["review"], only: "reviewed" },
  { from: ["accepted", "ready", "blocked", "cancelled"], to: "submitted", by: ["review"], only: "reviewed" },
  { from: ["accepted"], to: "ready", by: ["repeat"], only: "reviewed" },
  { from: ["accepted"], to: "closed", by: ["person"], only: "reviewed", needs: "closeout" },
  { from: ["draft"], to: "ready", by: ["policy"], only: "reviewed" },
  { from: ENDED, to: "draft", by: ["person"], only: "reviewed" },

  { from: OPEN_STATUSES, to: "cancelled", by: ["person"], needs: "reason" },
  { from: ["draft"], to: "cancelled", by: ["author"], needs: "reason" },
];

export function stepsFrom(status: Status, todo: boolean): Step[] {
  return LIFECYCLE.filter((step) => step.from.includes(status) && step.only !== (todo ? "reviewed" : "todo"));
}

export const COLUMNS = {
  draft: ["draft"],
  ready: ["ready"],
  inProgress: HELD,
  waiting: PARKED,
  inReview: ["submitted"],
  done: ["accepted", "closed"],
} satisfies Record<string, Status[]>;
export type Column = keyof typeof COLUMNS;
