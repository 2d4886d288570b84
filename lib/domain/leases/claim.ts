import type { Instant } from "../agenda/time";
import type { ExecutionMode, Policy } from "../work/policy";

export const SCOPES = ["suggest", "prepare", "execute"] as const;
export type Scope = (typeof SCOPES)[number];

export const ENDINGS = ["submitted", "released", "failed", "expired", "revoked"] as const;
export type Ending = (typeof ENDINGS)[number];

/** A claim and the one run made under it share a record. */
export interface Claim {
  id: string;
  taskId: string;
  holderId: string;
  /** Revoking it ends the claim. */
  grantId: string;
  fence: number;
  scope: Scope;
  contextVersion: number;
  policy: Policy;
  leaseSeconds: number;
  leasedAt: Instant;
  /** Null for a person's own task, whose lease runs out only with its grant. */
  leaseUntil: Instant | null;
  runDeadline: Instant | null;
  lastHeartbeatAt: Instant;
  progress: string | null;
  plan: string | null;
  endedAt: Instant | null;
  ending: Ending | null;
}

export function scopeOf(mode: ExecutionMode): Scope {
  if (mode === "agent_suggest") return "suggest";
  return mode === "agent_execute_low_risk" ? "execute" : "prepare";
}
