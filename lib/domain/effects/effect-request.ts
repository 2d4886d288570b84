import { addSeconds, DAY_SECONDS, earlierTime, type Instant } from "../agenda/time";
import { accept, type Decision, refuse, refuseFields } from "../decision";
import { isUsableEvidence, type Evidence } from "../review/evidence";
import { isDeepEqual } from "../values";
import type { Policy } from "../work/policy";
import type { Task } from "../work/task";
import { type Actor, isPersonInBrowser } from "../auth/actor";
import { checkRiskLimit } from "../grants/authorise";
import type { Risk } from "./effects";
import { isWithinRiskLimit } from "../grants/grant";
import { scopeCoversCard } from "../grants/visibility";

export const STORED_EFFECT_STATES = [
  /** The request is waiting for a person to approve or decline it. */
  "pending",
  /** Whoever holds the task may use the approval once. */
  "approved",
  "declined",
  "used",
  /** Before the request was used, the task ended, its policy changed, or its standing permission was revoked. */
  "withdrawn",
] as const;
/** Every state of an effect request. "expired" is worked out from the current time, and is never stored. */
export const EFFECT_STATES = [...STORED_EFFECT_STATES, "expired"] as const;
export type EffectState = (typeof EFFECT_STATES)[number];

/**
 * A request for permission to perform one effect, such as a deploy, on one target. Docket records the permission, and
 * never performs the effect.
 */
export interface EffectRequest {
  id: string;
  taskId: string;
  claimId: string;
  contextVersion: number;
  effect: string;
  target: string;
  summary: string;
  state: (typeof STORED_EFFECT_STATES)[number];
  requestedBy: string;
  requestedAt: Instant;
  decidedBy: string | null;
  decidedAt: Instant | null;
  comment: string | null;
  authenticatedBy: string | null;
  /** The id of the standing permission that approved the request automatically, if any. */
  grantId: string | null;
  expiresAt: Instant | null;
  usedInClaim: string | null;
  usedAt: Instant | null;
}

export const APPROVAL_LIFETIME_SECONDS = DAY_SECONDS;
const MAX_PENDING_EFFECTS = 20;

export function currentEffectState({ state, expiresAt }: EffectRequest, now: Instant): EffectState {
  return state === "approved" && expiresAt !== null && now >= expiresAt ? "expired" : state;
}

export function checkMayRequestEffect(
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
  return earlier.filter(({ state }) => state === "pending").length < MAX_PENDING_EFFECTS
    ? accept()
    : refuse(
        "forbidden",
        `This task has ${MAX_PENDING_EFFECTS} requests waiting already.`,
        "Wait for those to be decided.",
      );
}

/**
 * Checks that the actor may approve or decline an effect. `interested` is true if the actor, or a delegate, delegator
 * or predecessor of theirs, made the request or holds the task.
 */
export function checkMayDecideEffect(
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
  if (!isPersonInBrowser(actor))
    return refuse(
      "human_required",
      "Only a person in the browser can decide an effect.",
      "You can leave your opinion as a comment.",
    );
  return request.state === "pending"
    ? checkRiskLimit(actor, task.effectiveRisk)
    : refuse(
        "illegal_transition",
        `This request is ${request.state} already.`,
        "A new request is needed to change that.",
      );
}

export function effectDecisionPatch(
  approved: boolean,
  comment: string | undefined,
  actor: Actor,
  now: Instant,
): Partial<EffectRequest> {
  const decided = { decidedBy: actor.id, decidedAt: now, comment: comment ?? null };
  return approved
    ? { state: "approved", expiresAt: addSeconds(now, APPROVAL_LIFETIME_SECONDS), ...decided }
    : { state: "declined", ...decided };
}

/**
 * Approves an effect at once, in the owner's name, if the task's holder has a standing permission for exactly this
 * effect and target. Returns undefined otherwise.
 */
export function approveByStandingGrant(
  { effect, target }: EffectRequest,
  task: Task,
  risk: Risk,
  { chains }: Actor,
  now: Instant,
): Partial<EffectRequest> | undefined {
  const grant = chains
    .map(([held]) => held)
    .find(
      (held) =>
        isDeepEqual(held.standing, { effect, target }) &&
        scopeCoversCard(held, task) &&
        isWithinRiskLimit(held, risk),
    );
  if (!grant) return undefined;
  const expiresAt = addSeconds(now, APPROVAL_LIFETIME_SECONDS);
  return {
    state: "approved",
    expiresAt: earlierTime(expiresAt, grant.expiresAt ?? expiresAt),
    decidedBy: grant.createdBy,
    decidedAt: now,
    authenticatedBy: "standing",
    grantId: grant.id,
  };
}

const UNUSABLE_APPROVAL_MESSAGES: Record<Exclude<EffectState, "approved">, [detail: string, hint: string]> = {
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

export function checkApprovalUsable(request: EffectRequest, now: Instant): Decision {
  const state = currentEffectState(request, now);
  return state === "approved" ? accept() : refuse("approval_required", ...UNUSABLE_APPROVAL_MESSAGES[state]);
}

/** Checks that each effect that was carried out has readback evidence, recorded after it was used. */
export function checkReadbackEvidence(
  requests: EffectRequest[],
  evidence: Evidence[],
  hint: string,
): Decision {
  const readbacks = evidence.filter((item) => item.type === "readback" && isUsableEvidence(item));
  const errors = requests
    .filter(({ usedAt }) => usedAt !== null && !readbacks.some(({ createdAt }) => createdAt >= usedAt))
    .map(({ effect, target }) => ({
      path: "evidence",
      message: `"${effect}" on "${target}" needs readback evidence from after it was done.`,
    }));
  return errors.length === 0 ? accept() : refuseFields("evidence_missing", errors, hint);
}
