import { and, eq, gt, isNull } from "drizzle-orm";
import { type Db, selectAll, updateRows } from "@/db/queries";
import { claims, credentials, deliveries, effects, participants, passkeys } from "@/db/schema";
import { addSeconds, type Instant } from "@/lib/domain/agenda/time";
import { APPROVAL_LIFETIME_SECONDS } from "@/lib/domain/effects/effect-request";
import { leaseAfterClockSetBack } from "@/lib/domain/leases/lease";
import { SIGN_IN_LIFETIME_SECONDS } from "./auth/authenticate";
import { SIGN_IN_LINK_SECONDS } from "./auth/credentials";
import type { WriteContext } from "./context";
import { PASSKEY_RECOVERY_SECONDS } from "./passkeys/require";
import { claimRows } from "./tables";

/**
 * Shortens deadlines after the system clock has been set back. Leases, approvals and sign-ins that were dated by the
 * fast clock would last too long, so each gets the deadline that it would have if it were set now.
 */
export function resetDeadlinesAfterClockChange({ db, now }: WriteContext) {
  const renewedAhead = and(isNull(claims.endedAt), gt(claims.lastHeartbeatAt, now));
  for (const claim of selectAll(db, claims, renewedAhead))
    claimRows.update(db, claim.id, leaseAfterClockSetBack(claim, now));

  const approvalEnd = addSeconds(now, APPROVAL_LIFETIME_SECONDS);
  updateRows(db, effects, and(eq(effects.state, "approved"), gt(effects.expiresAt, approvalEnd)), {
    expiresAt: approvalEnd,
  });

  resetCredentialDeadlines(db, now);

  // Timestamps in the future would delay nudges, which wait for a retry time, wait while a page is open, and are not
  // sent in the morning if the owner has already looked that day.
  updateRows(db, deliveries, gt(deliveries.at, now), { at: now, nextAt: null });
  updateRows(db, deliveries, gt(deliveries.createdAt, now), { createdAt: now });
  updateRows(db, participants, gt(participants.lastSeenAt, now), { lastSeenAt: now });
}

function resetCredentialDeadlines(db: Db, now: Instant) {
  for (const [kind, seconds] of [
    ["code", SIGN_IN_LINK_SECONDS],
    ["session", SIGN_IN_LIFETIME_SECONDS],
  ] as const)
    updateRows(db, credentials, and(eq(credentials.kind, kind), gt(credentials.lastUsedAt, now)), {
      lastUsedAt: now,
      expiresAt: addSeconds(now, seconds),
    });

  // A removed passkey must stay ended, so its end moves back to now. A lost passkey gets a normal recovery period.
  for (const [lost, endsAt] of [
    [false, now],
    [true, addSeconds(now, PASSKEY_RECOVERY_SECONDS)],
  ] as const)
    updateRows(db, passkeys, and(eq(passkeys.lost, lost), gt(passkeys.endsAt, endsAt)), { endsAt });
}
