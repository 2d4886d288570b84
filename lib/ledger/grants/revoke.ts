import type { Grant } from "@/lib/domain/authority/grant";
import { fail, refuse } from "@/lib/domain/decision";
import type { Command, Writing } from "../context";
import { withdrawApprovalsUnder } from "../effects/of-task";
import { record } from "../history/record";
import { newId } from "../ids";
import { revokeClaims } from "../leases/release";
import { revocationRows } from "../tables";
import { familyOf, revocationIn } from "./chains";
import { findChain, viewRevocation } from "./read";

export const revokeGrant: Command<"revokeGrant"> = {
  run(tx, { id, reason }) {
    const chain = findChain(tx, id);
    const [grant] = chain;
    if (grant.role === "owner")
      fail(refuse("forbidden", "The owner's grant cannot be revoked.", "There is always one owner."));
    if (tx.actor.role !== "owner" && !chain.slice(1).some(({ holderId }) => holderId === tx.actor.id))
      fail(
        refuse(
          "forbidden",
          "Only the owner, or somebody who handed it on, can revoke a grant.",
          "Ask the owner.",
        ),
      );
    if (revocationIn(tx.db, chain))
      fail(
        refuse("illegal_transition", "That grant has been revoked already.", "There is nothing more to do."),
      );

    revoke(tx, grant, reason);
    return viewRevocation(tx, revocationRows.getBy(tx.db, "grantId", id));
  },
};

/** One record ends the whole family: what was handed on is checked along its chain. */
export function revoke(tx: Writing, grant: Grant, reason: string): void {
  const revocation = { id: newId("revocation", tx.now), grantId: grant.id, reason };
  revocationRows.insert(tx.db, { ...revocation, createdBy: tx.actor.id, createdAt: tx.now });
  record(tx, grant.holderId, "grant.revoked", { reason, data: { grantId: grant.id } });

  // The reason may speak of things that those who read the task cannot see.
  const family = familyOf(tx.db, grant).map(({ id }) => id);
  revokeClaims(tx, ({ grantId }) => family.includes(grantId), "The grant that it rested on was revoked");
  if (grant.standing) withdrawApprovalsUnder(tx, grant);
}
