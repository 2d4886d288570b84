import type { OperationName, Output, Result } from "@/lib/contracts/operations";
import { keysOf, pick } from "@/lib/domain/values";
import type { Desk } from "./desk";
import type { Call } from "./send";

/** A page is never told their secrets, so it could not put them back. */
const HOLD_SECRETS: string[] = ["adapters", "linear"];

/** The call that takes one back, if there is any. `settings` are as they were before it. */
export function oppositeOf(
  call: Call,
  result: Result<OperationName>,
  settings: Desk["settings"],
): Call | undefined {
  if (!result.ok) return undefined;
  if (result.change) return { name: "undoChange", input: { id: result.change } };
  const batch = (result.value as { batchId?: string | null } | null)?.batchId;
  if (batch) return { name: "undoBatch", input: { id: batch } };

  // Nothing is ever deleted, so a new card is ended instead.
  if (call.name === "createTask" || call.name === "createCase") {
    const { id, version: expectedVersion } = result.value as Output<"createTask" | "createCase">;
    return call.name === "createTask"
      ? { name: "moveTask", input: { id, expectedVersion, to: "cancelled", reason: "Added by mistake" } }
      : { name: "updateCase", input: { id, expectedVersion, lane: "dropped" } };
  }
  if (call.name === "updateParticipant" && call.input.paused !== undefined)
    return { name: call.name, input: { id: call.input.id, paused: !call.input.paused } };
  if (call.name === "updateSettings" && !keysOf(call.input).some((name) => HOLD_SECRETS.includes(name)))
    return { name: call.name, input: pick(settings as typeof call.input, keysOf(call.input)) };
  return undefined;
}
