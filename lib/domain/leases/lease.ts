import { addSeconds, earliest, type Instant, secondsBetween } from "../agenda/time";
import { accept, type Decision, refuse, type Refused } from "../decision";
import type { Claim, Ending } from "./claim";

export const HEALTHS = ["healthy", "stale", "expired", "revoked"] as const;
export type Health = (typeof HEALTHS)[number];

export function checkLive(claim: Claim, now: Instant): Decision {
  if (claim.ending) return refuseEnded(claim, claim.ending);
  return hasRunOut(claim, now) ? refuseEnded(claim, "expired") : accept();
}

export function checkPlanned(claim: Claim): Decision {
  if (!claim.policy.planRequired || claim.plan !== null) return accept();
  return refuse(
    "plan_required",
    "This task needs a plan before work starts.",
    `POST /claims/${claim.id}/plan with {"text": "..."} first.`,
  );
}

export function renewLease(
  claim: Claim,
  now: Instant,
): Decision<Pick<Claim, "leaseUntil" | "lastHeartbeatAt">> {
  const live = checkLive(claim, now);
  if (!live.ok) return live;
  // The deadline is what stops an agent that is alive but getting nowhere.
  const { runDeadline, leaseSeconds, policy } = claim;
  const leaseUntil =
    runDeadline && policy.executionMode !== "human_only"
      ? earliest(addSeconds(now, leaseSeconds), runDeadline)
      : runDeadline;
  return accept({ leaseUntil, lastHeartbeatAt: now });
}

export function healthOf(claim: Claim, staleSeconds: number, now: Instant): Health {
  if (claim.ending === "revoked") return "revoked";
  if (claim.ending === "expired" || hasRunOut(claim, now)) return "expired";
  const silent =
    claim.policy.executionMode !== "human_only" && secondsBetween(claim.lastHeartbeatAt, now) >= staleSeconds;
  return silent ? "stale" : "healthy";
}

function hasRunOut(claim: Claim, now: Instant): boolean {
  return claim.leaseUntil !== null && now >= claim.leaseUntil;
}

function refuseEnded(claim: Claim, ending: Ending): Refused {
  const stop = `Stop working. Leave what you have with POST /claims/${claim.id}/handoff {"note": "..."}, or claim the task again.`;
  switch (ending) {
    case "expired":
      return refuse("lease_expired", `The lease ran out at ${claim.leaseUntil ?? ""}.`, stop);
    case "revoked":
      return refuse("claim_revoked", "The claim was revoked.", stop);
    case "submitted":
      return refuse(
        "claim_ended",
        "The claim ended with its submission.",
        "If changes are asked for, claim the task again.",
      );
    case "released":
    case "failed":
      return refuse("claim_ended", "The claim was released.", stop);
  }
}
