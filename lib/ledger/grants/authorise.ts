import type { Operation } from "@/lib/contracts/operation";
import { type OperationName, operations } from "@/lib/contracts/operations";
import type { Actor } from "@/lib/domain/auth/actor";
import {
  grantChainsForOperation,
  checkOperationAccess,
  chooseCoveringGrant,
  actorUnderGrant,
  SEE_GRANTS_HINT,
  visibilityFromGrants,
} from "@/lib/domain/grants/authorise";
import { accept, type Decision, unwrapOrThrow, refuse } from "@/lib/domain/decision";
import type { ReadContext } from "../context";
import { requiredAccessForWrite } from "./required-access";

/**
 * The first authorisation step, before the input is read: one of the actor's grants must include the operation. For a
 * read, the returned actor sees only what those grants allow.
 */
export function authoriseOperationName(
  actor: Actor,
  name: OperationName,
  grantId: string | undefined,
): Decision<Actor> {
  const operation: Operation = operations[name];
  const chains = actor.chains.filter(([{ id }]) => grantId === undefined || id === grantId);
  if (grantId !== undefined && chains.length === 0)
    return refuse(
      "forbidden",
      "The request names a grant that you do not hold, or that has ended.",
      SEE_GRANTS_HINT,
    );

  const access = checkOperationAccess({ ...actor, chains }, name, operation);
  if (!access.ok) return access;
  const naming = grantChainsForOperation({ chains }, name, operation);
  const visibility = visibilityFromGrants(
    operation.method === "GET" && !operation.needsNoGrant ? naming : chains,
  );
  const admitted = { ...actor, chains, visibility };
  return accept(naming[0] ? actorUnderGrant(admitted, naming[0]) : admitted);
}

/**
 * The second authorisation step, once the input is known: picks one grant that covers everything that the write
 * touches. Throws a refusal if there is none.
 */
export function authoriseWrite<C extends ReadContext>(ctx: C, name: OperationName, input: object): C {
  const operation: Operation = operations[name];
  // A role grant covers everything that it can see, and the handler checks visibility when it loads the card.
  if (operation.needsNoGrant || ctx.actor.chains.every(([{ role }]) => role)) return ctx;
  const required = requiredAccessForWrite(ctx, name, input);
  return { ...ctx, actor: unwrapOrThrow(chooseCoveringGrant(ctx.actor, name, operation, required)) };
}
