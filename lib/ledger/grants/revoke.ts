import type { Grant } from "@/lib/domain/grants/grant";
import type { CommandHandler, WriteContext } from "../context";
import { withdrawApprovalsFromGrant } from "../effects/task-effects";
import { fail } from "../fail";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { revokeMatchingClaims } from "../leases/release";
import { revocationRows } from "../tables";
import { listGrantAndDescendants, findFirstRevocation } from "./chains";
import { findVisibleGrantChain, viewRevocation } from "./read";

export const revokeGrant: CommandHandler<"revokeGrant"> = {
  run(tx, { id, reason }) {
    const chain = findVisibleGrantChain(tx, id);
    const [grant] = chain;
    if (grant.role === "owner")
      fail("forbidden", "The owner's grant cannot be revoked.", "There is always one owner.");
    if (tx.actor.role !== "owner" && !chain.slice(1).some(({ holderId }) => holderId === tx.actor.id))
      fail(
        "forbidden",
        "Only the owner, or somebody who handed it on, can revoke a grant.",
        "Ask the owner.",
      );
    if (findFirstRevocation(tx.db, chain))
      fail("illegal_transition", "That grant has been revoked already.", "There is nothing more to do.");

    revokeGrantAndClaims(tx, grant, reason);
    return viewRevocation(tx, revocationRows.getBy(tx.db, "grantId", id));
  },
};

/**
 * Revokes a grant, and ends the claims and approvals that rely on it. Delegated grants need no revocation of their
 * own, because their whole chain is checked on each request.
 */
export function revokeGrantAndClaims(tx: WriteContext, grant: Grant, reason: string) {
  recordRevocation(tx, grant, reason);

  // The claims get a fixed reason, because the given one may mention things that readers of the task cannot see.
  const family = listGrantAndDescendants(tx.db, grant).map(({ id }) => id);
  const why = "The grant that it rested on was revoked";
  revokeMatchingClaims(tx, ({ grantId }) => family.includes(grantId), why);
  if (grant.standing) withdrawApprovalsFromGrant(tx, grant);
}

export function recordRevocation(tx: WriteContext, grant: Grant, reason: string) {
  const revocation = { id: newId("revocation", tx.now), grantId: grant.id, reason };
  revocationRows.insert(tx.db, { ...revocation, createdBy: tx.actor.id, createdAt: tx.now });
  recordEvent(tx, grant.holderId, "grant.revoked", { reason, data: { grantId: grant.id } });
}
