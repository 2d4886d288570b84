import { type Grant, grantLimitsForRole } from "@/lib/domain/grants/grant";
import type { Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { Participant } from "../auth/find-participant";
import type { WriteContext } from "../context";
import { failField } from "../fail";
import { listLiveClaims } from "../leases/claims";
import { requirePasskey } from "../passkeys/require";
import { claimRows } from "../tables";
import { findRoleGrant } from "./chains";
import { storeGrant } from "./issue";
import { recordRevocation } from "./revoke";

/** Gives a participant's role access to all private items, or removes that access. */
export function setSeesPrivate(tx: WriteContext, { id, name }: Participant, seesPrivate: boolean) {
  const present = findRoleGrant(tx, id);
  if (!present?.role) failField("seesPrivate", `${name} has no role to change.`, "Give a role first.");
  if ((present.maxSensitivity !== "normal") === seesPrivate) return;
  if (grantLimitsForRole(present.role).maxSensitivity !== "normal")
    failField("seesPrivate", `The ${present.role} role always sees what is private.`, "Give another role.");

  if (seesPrivate) requirePasskey(tx);
  const reason = `The role ${seesPrivate ? "was widened to" : "no longer includes"} what is private`;
  reissueRoleGrant(tx, present, seesPrivate ? "private" : "normal", reason);
}

/** Replaces a role grant, because grants are immutable. Live claims move to the new grant. */
export function reissueRoleGrant(tx: WriteContext, old: Grant, maxSensitivity: Sensitivity, reason: string) {
  const { id: _id, createdBy: _by, createdAt: _at, ...terms } = old;
  recordRevocation(tx, old, reason);
  const fresh = storeGrant(tx, { ...terms, maxSensitivity }, { widened: maxSensitivity !== "normal" });
  for (const claim of listLiveClaims(tx.db))
    if (claim.grantId === old.id) claimRows.update(tx.db, claim.id, { grantId: fresh.id });
}
