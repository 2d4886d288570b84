import type { OperationInput, OperationName, OperationResult } from "@/lib/contracts/operations";
import { ROUTE_TABLE } from "@/lib/contracts/route-table";
import { refuse } from "@/lib/domain/decision";
import type { BrowserSession } from "./session";
import { noteOwnChange, pastOwnChanges } from "./own-versions";
import { signWithPasskey } from "./passkey";
import { readSignInProof } from "./proof";

export type OperationCall = { [N in OperationName]: { name: N; input: OperationInput<N> } }[OperationName];

export const NO_RESPONSE_REFUSAL = refuse(
  "ledger_unavailable",
  "Docket did not answer, so this may not have been saved.",
  "Check that it is running, then try again.",
);

/**
 * The last call that got no response. Repeating that call reuses its idempotency key, so that nothing is
 * created twice.
 */
let lastUnansweredCall: { call: string; key: string | undefined } | undefined;

let queue: Promise<unknown> = Promise.resolve();

/** Calls go one at a time, so that each can build on the version that the one before it left. */
export function sendOperationCall(
  perform: BrowserSession["perform"],
  asked: OperationCall,
): Promise<OperationResult<OperationName>> {
  const sent = queue.then(async () => {
    const call = pastOwnChanges(asked);
    const result = await sendNow(perform, call);
    noteOwnChange(call, result);
    return result;
  });
  queue = sent.catch(() => undefined);
  return sent;
}

async function sendNow(
  perform: BrowserSession["perform"],
  { name, input }: OperationCall,
): Promise<OperationResult<OperationName>> {
  const call = JSON.stringify([name, input]);
  const fresh = ROUTE_TABLE[name].creates ? crypto.randomUUID() : undefined;
  const key = lastUnansweredCall?.call === call ? lastUnansweredCall.key : fresh;
  lastUnansweredCall = undefined;
  try {
    const result = await perform(name, input, readSignInProof(), key);
    const challenge = !result.ok && result.refusal.code === "human_required" && result.refusal.facts?.passkey;
    if (!challenge) return result;
    // The passkey challenge is tied to this exact call, so repeat the same call once with the signed
    // assertion.
    const assertion = await signWithPasskey(challenge);
    return assertion.ok ? await perform(name, input, readSignInProof(), key, assertion.value) : assertion;
  } catch {
    lastUnansweredCall = { call, key };
    return NO_RESPONSE_REFUSAL;
  }
}
