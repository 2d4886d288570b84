import type { OperationName, OperationResult } from "@/lib/contracts/operations";
import type { OperationCall } from "./send";

// A second edit can be made before the screen has read the first one back, and so name a version that this tab
// has itself replaced. Only this tab's own steps are skipped, so anybody else's change is still a conflict.

/** For each card, the version that this tab's own change made of a version. */
const steps = new Map<string, Map<number, number>>();
/** The card of each change that can be undone. */
const cardOfChange = new Map<string, string>();

const CHANGES_A_CARD: OperationName[] = ["updateTask", "updateCase", "moveTask", "completeTask"];

interface Versioned {
  id?: string;
  expectedVersion?: number;
}

export function pastOwnChanges(call: OperationCall): OperationCall {
  const { id = "", expectedVersion } = call.input as Versioned;
  if (expectedVersion === undefined) return call;
  const own = steps.get(id);
  let version = expectedVersion;
  for (let next; (next = own?.get(version)) !== undefined;) version = next;
  return { ...call, input: { ...call.input, expectedVersion: version } } as OperationCall;
}

export function noteOwnChange(call: OperationCall, result: OperationResult<OperationName>): void {
  if (!result.ok) return;
  const { id: asked = "", expectedVersion } = call.input as Versioned;
  if (call.name === "undoChange") {
    const id = cardOfChange.get(asked) ?? "";
    const latest = Math.max(0, ...(steps.get(id)?.values() ?? []));
    if (latest > 0) noteStep(id, latest, latest + 1);
    return;
  }
  if (expectedVersion === undefined && !(result.change && CHANGES_A_CARD.includes(call.name))) return;
  const { id, version } = result.value as { id: string; version: number };
  // Of a change that named no version, only the last step is known to be this tab's.
  const from = expectedVersion ?? version - 1;
  if (from >= version) return;
  noteStep(id, from, version);
  if (result.change) cardOfChange.set(result.change, id);
}

function noteStep(id: string, from: number, to: number): void {
  steps.set(id, (steps.get(id) ?? new Map<number, number>()).set(from, to));
}
