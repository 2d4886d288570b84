import { LEAD_DAYS } from "../agenda/catch-up";
import { type Actor, actsAs } from "../authority/actor";
import { checkRisk } from "../authority/authorise";
import type { OwnEffects } from "../authority/effects";
import { accept, type Decision, refuse } from "../decision";
import { effectiveRisk, isTodo, mergePolicy, type Policy, TODO_POLICY } from "./policy";
import { authorship, withGateFloor } from "./policy-change";
import { checkReady } from "./ready-gate";
import type { Task } from "./task";

type Start = Policy & Pick<Task, "status" | "effectiveRisk" | "policyAgents" | "policyByPerson">;

export const UNTOUCHED_TASK = {
  caseId: null,
  assignee: null,
  notBefore: null,
  dueKind: "soft",
  plannedOn: null,
  leadDays: LEAD_DAYS,
  estimateMinutes: null,
  context: null,
  someday: false,
  repeat: null,
  owedTo: null,
  lastDoneOn: null,
  pastRuns: 0,
  aside: null,
  contextVersion: 1,
  fence: 0,
  submissionId: null,
  disputed: false,
  failedRuns: 0,
  changeRequests: 0,
  wait: null,
  needsOwner: false,
  closeout: null,
  completedOn: null,
  droppedWith: null,
  unverified: false,
  imported: false,
  trackedLine: null,
} satisfies Partial<Task>;

/** The policy and status with which a new task starts. */
export function decideStart(
  asked: Partial<Policy>,
  wanted: "draft" | "ready" | undefined,
  actor: Actor,
  own: OwnEffects,
): Decision<Start> {
  const policy = withGateFloor(mergePolicy(TODO_POLICY, asked), actor);
  const status = wanted ?? (isTodo(policy) ? "ready" : "draft");
  if (status === "ready" && !isTodo(policy)) {
    if (actor.kind === "agent" || !["owner", "operator"].includes(actor.role)) {
      return refuse(
        "forbidden",
        "You can propose work, but not make it claimable.",
        'Leave "status" out to add a draft for the owner.',
      );
    }
    const ready = checkReady(policy, own);
    if (!ready.ok) return ready;
    const within = actsAs(actor) === "grantee" ? checkRisk(actor, effectiveRisk(policy, own)) : accept();
    if (!within.ok) return within;
  }
  const authors = authorship({ policyAgents: [], policyByPerson: false }, actor);
  return accept({ ...policy, ...authors, status, effectiveRisk: effectiveRisk(policy, own) });
}
