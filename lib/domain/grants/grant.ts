import type { Instant } from "../agenda/time";
import { isAtLeastOnScale } from "../values";
import type { Role } from "../auth/actor";
import { type Risk, RISK_LEVELS } from "../effects/effects";
import type { CardLocation, GrantScope, GrantTargets } from "./visibility";

export const MAX_DELEGATION_DEPTH = 8;

export interface GrantLimits extends Omit<GrantScope, "withCaseNames"> {
  targets: GrantTargets;
  /** The card fields that the holder may set. Null allows every field. */
  fields: string[] | null;
  maxRisk: Risk;
  expiresAt: Instant | null;
  /** How many more times the grant may be delegated. */
  depth: number;
}

export interface Grant extends GrantLimits {
  id: string;
  holderId: string;
  parentId: string | null;
  /** Set on a role's grant, which lists no actions and so covers any that later releases add to the role. */
  role: Role | null;
  actions: string[];
  standing: { effect: string; target: string } | null;
  createdBy: string;
  createdAt: Instant;
  /** The private tasks and notes that the grant's holder is working on. Set for one request, and never stored. */
  inHand?: GrantScope;
  /** The notes that were drafted for the tasks that the holder is working on. Also set for one request. */
  drafts?: GrantScope[];
}

/** A grant, followed by the grant that it was delegated from, and so on up to the one that the owner issued. */
export type DelegationChain = [Grant, ...Grant[]];

export function grantLimitsForRole(role: Role): GrantLimits {
  const anywhere = { targets: {}, fields: null, expiresAt: null };
  return role === "owner"
    ? { ...anywhere, maxRisk: "restricted", maxSensitivity: "highly_restricted", depth: MAX_DELEGATION_DEPTH }
    : { ...anywhere, maxRisk: "high", maxSensitivity: role === "operator" ? "private" : "normal", depth: 0 };
}

/**
 * Whether a grant lets its holder claim or propose a private task. A worker's role does, although it does not let the
 * worker see every private task.
 */
export function mayWorkOnPrivateTask(
  { role }: Grant,
  { sensitivity }: Pick<CardLocation, "sensitivity">,
): boolean {
  return role === "worker" && sensitivity === "private";
}

export function isGrantExpired({ expiresAt }: GrantLimits, now: Instant): boolean {
  return expiresAt !== null && now >= expiresAt;
}

export function isWithinRiskLimit({ maxRisk }: Pick<GrantLimits, "maxRisk">, risk: Risk): boolean {
  return isAtLeastOnScale(RISK_LEVELS, maxRisk, risk);
}
