import type { OperationName, OperationOutput, OperationResult } from "@/lib/contracts/operations";
import { keysOf, pick } from "@/lib/domain/values";
import type { BrowserSession } from "./session";
import type { OperationCall } from "./send";

/**
 * Settings that contain secrets. The browser never receives those secrets, so it cannot undo a change to
 * these settings.
 */
const SETTINGS_WITH_SECRETS: string[] = ["adapters", "linear"];

/**
 * Returns the call that undoes a successful call, or undefined if there is none. `settings` are the settings
 * from before the call.
 */
export function getUndoCall(
  call: OperationCall,
  result: OperationResult<OperationName>,
  settings: BrowserSession["settings"],
): OperationCall | undefined {
  if (!result.ok) return undefined;
  if (result.change) return { name: "undoChange", input: { id: result.change } };
  const batch = (result.value as { batchId?: string | null } | null)?.batchId;
  if (batch) return { name: "undoBatch", input: { id: batch } };

  // Cards are never deleted, so undoing a creation cancels the new task or drops the new case.
  if (call.name === "createTask" || call.name === "createCase") {
    const { id, version: expectedVersion } = result.value as OperationOutput<"createTask" | "createCase">;
    return call.name === "createTask"
      ? { name: "moveTask", input: { id, expectedVersion, to: "cancelled", reason: "Added by mistake" } }
      : { name: "updateCase", input: { id, expectedVersion, lane: "dropped" } };
  }
  if (call.name === "updateParticipant" && call.input.paused !== undefined)
    return { name: call.name, input: { id: call.input.id, paused: !call.input.paused } };
  if (
    call.name === "updateSettings" &&
    !keysOf(call.input).some((name) => SETTINGS_WITH_SECRETS.includes(name))
  )
    return { name: call.name, input: pick(settings as typeof call.input, keysOf(call.input)) };
  return undefined;
}
