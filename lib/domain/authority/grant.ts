import type { Instant } from "../agenda/time";
import { atLeast } from "../values";
import type { Role } from "./actor";
import { type Risk, RISKS } from "./effects";
import type { Reach, Targets } from "./sight";

export const MOST_DEPTH = 8;

export interface Limits extends Reach {
  targets: Targets;
  /** Null allows every field. */
  fields: string[] | null;
  maxRisk: Risk;
  expiresAt: Instant | null;
  /** How many more times it may be handed on. */
  depth: number;
}

export interface Grant extends Limits {
  id: string;
  holderId: string;
  parentId: string | null;
  /** A role's grant lists no actions, so that it covers those that later releases give the role. */
  role: Role | null;
  actions: string[];
  standing: { effect: string; target: string } | null;
  createdBy: string;
  createdAt: Instant;
}

/** A grant, then the one that it was handed on from, and so on up to the one that the owner gave. */
export type Chain = [Grant, ...Grant[]];

export function limitsOf(role: Role): Limits {
  const anywhere = { targets: {}, fields: null, expiresAt: null };
  return role === "owner"
    ? { ...anywhere, maxRisk: "restricted", maxSensitivity: "highly_restricted", depth: MOST_DEPTH }
    : { ...anywhere, maxRisk: "high", maxSensitivity: "private", depth: 0 };
}

export function hasExpired({ expiresAt }: Limits, now: Instant): boolean {
  return expiresAt !== null && now >= expiresAt;
}

export function reachesRisk({ maxRisk }: Pick<Limits, "maxRisk">, risk: Risk): boolean {
  return atLeast(RISKS, maxRisk, risk);
}
