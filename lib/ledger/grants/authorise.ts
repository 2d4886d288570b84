import type { Operation } from "@/lib/contracts/operation";
import { type OperationName, operations } from "@/lib/contracts/operations";
import type { Actor } from "@/lib/domain/authority/actor";
import {
  chainsNaming,
  checkAccess,
  decideAuthority,
  relyingOn,
  SEE_GRANTS,
  sightThrough,
} from "@/lib/domain/authority/authorise";
import { accept, type Decision, must, refuse } from "@/lib/domain/decision";
import type { Reading } from "../context";
import { needOf } from "./need";

/** Before the input is read: some grant must name the operation. A read sees through those alone. */
export function admitTo(actor: Actor, name: OperationName, hint: string | undefined): Decision<Actor> {
  const operation: Operation = operations[name];
  const chains = actor.chains.filter(([{ id }]) => hint === undefined || id === hint);
  if (hint !== undefined && chains.length === 0)
    return refuse(
      "forbidden",
      "The request names a grant that you do not hold, or that has ended.",
      SEE_GRANTS,
    );

  const access = checkAccess({ ...actor, chains }, name, operation);
  if (!access.ok) return access;
  const naming = chainsNaming({ chains }, name, operation);
  const sight = sightThrough(operation.method === "GET" && !operation.needsNoGrant ? naming : chains);
  const admitted = { ...actor, chains, sight };
  return accept(naming[0] ? relyingOn(admitted, naming[0]) : admitted);
}

/** Once the input is known: a write goes on under the one grant that covers all that it touches. */
export function authorise<C extends Reading>(ctx: C, name: OperationName, input: object): C {
  const operation: Operation = operations[name];
  // A role alone covers whatever it can see, and the handler looks that up anyway.
  if (operation.needsNoGrant || ctx.actor.chains.every(([{ role }]) => role)) return ctx;
  return { ...ctx, actor: must(decideAuthority(ctx.actor, name, operation, needOf(ctx, name, input))) };
}
