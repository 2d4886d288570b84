import { addSeconds, DAY, earliest, type Instant } from "../agenda/time";
import { accept, type Decision, refuse, sentences } from "../decision";
import { counts, type Evidence } from "../review/evidence";
import { same } from "../values";
import type { Policy } from "../work/policy";
import type { Task } from "../work/task";
import { type Actor, isInBrowser } from "./actor";
import { checkRisk } from "./authorise";
import type { Risk } from "./effects";
import { reachesRisk } from "./grant";
import { reachesCard } from "./sight";

export const KEPT_EFFECT_STATES = [
  /** A person approves or declines it. */
  "pending",
  /** Whoever holds the task may use it, once. */
  "approved",
  "declined",
  "used",
  /** The task ended, its policy changed or its standing permission was revoked, before it was used. */
  "withdrawn",
] as const;
/** An approval expires by the clock alone, so that state is never stored. */
export const EFFECT_STATES = [...KEPT_EFFECT_STATES, "expired"] as const;
export type EffectState = (typeof EFFECT_STATES)[number];

/** One named effect on one target. Docket records the permission, and never performs it. */
export interface EffectRequest {
  id: string;
  taskId: string;
  claimId: string;
  contextVersion: number;
  effect: string;
  target: string;
  summary: string;
  state: (typeof KEPT_EFFECT_STATES)[number];
  requestedBy: string;
  requestedAt: Instant;
  decidedBy: string | null;
  decidedAt: Instant | null;
  comment: string | null;
  authenticatedBy: string | null;
  /** The standing permission that approved it. */
  grantId: string | null;
  expiresAt: Instant | null;
  usedInClaim: string | null;
  usedAt: Instant | null;
}

const APPROVAL_SECONDS = DAY;
const MOST_PENDING = 20;

export function effectState({ state, expiresAt }: EffectRequest, now: Instant): EffectState {
  return state === "approved" && expiresAt !== null && now >= expiresAt ? "expired" : state;
}

export function checkRequestable(
  { allowedEffects }: Policy,
  effect: string,
  earlier: EffectRequest[],
): Decision {
  if (!allowedEffects.includes(effect))
    return refuse(
      "forbidden",
      `This task does not allow "${effect}".`,
      `It allows: ${allowedEffects.join(", ") || "nothing"}. For anything else, release it with a wait.`,
    );
  return earlier.filter(({ state }) => state === "pending").length < MOST_PENDING
    ? accept()
    : refuse(
        "forbidden",
        `This task has ${MOST_PENDING} requests waiting already.`,
        "Wait for those to be decided.",
      );
}

/** `interested` is whether the actor or its kin asked for it, or holds the task. */
export function checkDecider(
  request: EffectRequest,
  task: Task,
  actor: Actor,
  interested: boolean,
): Decision {
  if (interested)
    return refuse(
      "self_review",
      "You cannot decide an effect that you, your delegate, delegator or predecessor asked for or would use.",
      "Leave it for somebody else.",
    );
  if (!isInBrowser(actor))
    return refuse(
      "human_required",
      "Only a person in the browser can decide an effect.",
      "You can leave your opinion as a comment.",
    );
  return request.state === "pending"
    ? checkRisk(actor, task.effectiveRisk)
    : refuse(
        "illegal_transition",
        `This request is ${request.state} already.`,
        "A new request is needed to change that.",
      );
}

export function decided(
  approved: boolean,
  comment: string | undefined,
  actor: Actor,
  now: Instant,
): Partial<EffectRequest> {
  const outcome = approved
    ? ({ state: "approved", expiresAt: addSeconds(now, APPROVAL_SECONDS) } as const)
    : ({ state: "declined" } as const);
  return { ...outcome, decidedBy: actor.id, decidedAt: now, comment: comment ?? null };
}

/** Approves at once, in the owner's name, if the holder has a standing permission for just this. */
export function approvedInAdvance(
  { effect, target }: EffectRequest,
  task: Task,
  risk: Risk,
  { chains }: Actor,
  now: Instant,
): Partial<EffectRequest> | undefined {
  const grant = chains
    .map(([held]) => held)
    .find(
      (held) => same(held.standing, { effect, target }) && reachesCard(held, task) && reachesRisk(held, risk),
    );
  if (!grant) return undefined;
  const lasts = addSeconds(now, APPROVAL_SECONDS);
  return {
    state: "approved",
    expiresAt: earliest(lasts, grant.expiresAt ?? lasts),
    decidedBy: grant.createdBy,
    decidedAt: now,
    authenticatedBy: "standing",
    grantId: grant.id,
  };
}

const NOT_USABLE: Record<Exclude<EffectState, "approved">, [detail: string, hint: string]> = {
  pending: [
    "It has not been decided yet.",
    "Do not do it. Wait for the decision, or release the task with a wait.",
  ],
  declined: ["It was declined.", "Do not do it."],
  used: [
    "That approval has been used.",
    "Do not do it again without a new request. Read back whether it was done.",
  ],
  withdrawn: ["The task ended, its policy changed, or its standing permission was revoked.", "Ask again."],
  expired: ["That approval has run out.", "Ask again."],
};

export function checkUsable(request: EffectRequest, now: Instant): Decision {
  const state = effectState(request, now);
  return state === "approved" ? accept() : refuse("approval_required", ...NOT_USABLE[state]);
}

/** Each effect that was done must have been looked at afterwards. */
export function checkReadBack(requests: EffectRequest[], evidence: Evidence[], hint: string): Decision {
  const readbacks = evidence.filter((item) => item.type === "readback" && counts(item));
  const errors = requests
    .filter(({ usedAt }) => usedAt !== null && !readbacks.some(({ createdAt }) => createdAt >= usedAt))
    .map(({ effect, target }) => ({
      path: "evidence",
      message: `"${effect}" on "${target}" needs readback evidence from after it was done.`,
    }));
  return errors.length === 0 ? accept() : refuse("evidence_missing", sentences(errors), hint, { errors });
}
