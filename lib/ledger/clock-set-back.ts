import { and, eq, gt, isNull } from "drizzle-orm";
import type { Db } from "@/db/queries";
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
export function resetDeadlinesAfterClockChange({ db, now }: WriteContext): void {
  const renewedAhead = and(isNull(claims.endedAt), gt(claims.lastHeartbeatAt, now));
  for (const claim of db.select().from(claims).where(renewedAhead).all())
    claimRows.update(db, claim.id, leaseAfterClockSetBack(claim, now));

  const approvalEnd = addSeconds(now, APPROVAL_LIFETIME_SECONDS);
  db.update(effects)
    .set({ expiresAt: approvalEnd })
    .where(and(eq(effects.state, "approved"), gt(effects.expiresAt, approvalEnd)))
    .run();

  resetCredentialDeadlines(db, now);

  // Timestamps in the future would delay nudges, which wait for a retry time, wait while a page is open, and are not
  // sent in the morning if the owner has already looked that day.
  db.update(deliveries).set({ at: now, nextAt: null }).where(gt(deliveries.at, now)).run();
  db.update(deliveries).set({ createdAt: now }).where(gt(deliveries.createdAt, now)).run();
  db.update(participants).set({ lastSeenAt: now }).where(gt(participants.lastSeenAt, now)).run();
}

function resetCredentialDeadlines(db: Db, now: Instant): void {
  for (const [kind, seconds] of [
    ["code", SIGN_IN_LINK_SECONDS],
    ["session", SIGN_IN_LIFETIME_SECONDS],
  ] as const)
    db.update(credentials)
      .set({ lastUsedAt: now, expiresAt: addSeconds(now, seconds) })
      .where(and(eq(credentials.kind, kind), gt(credentials.lastUsedAt, now)))
      .run();

  // A removed passkey must stay ended, so its end moves back to now. A lost passkey gets a normal recovery period.
  for (const [lost, endsAt] of [
    [false, now],
    [true, addSeconds(now, PASSKEY_RECOVERY_SECONDS)],
  ] as const)
    db.update(passkeys)
      .set({ endsAt })
      .where(and(eq(passkeys.lost, lost), gt(passkeys.endsAt, endsAt)))
      .run();
}
