import type { Input, OperationName, Result } from "@/lib/contracts/operations";
import { ROUTE_TABLE } from "@/lib/contracts/route-table";
import { refuse } from "@/lib/domain/decision";
import type { Desk } from "./desk";
import { assertPasskey } from "./passkey";
import { readProof } from "./proof";

export type Call = { [N in OperationName]: { name: N; input: Input<N> } }[OperationName];

export const NO_ANSWER = refuse(
  "ledger_unavailable",
  "Docket did not answer, so this may not have been saved.",
  "Check that it is running, then try again.",
);

/** The last call that got no answer. Made again, it has the same key, so that nothing is created twice. */
let unanswered: { call: string; key: string | undefined } | undefined;

export async function send(perform: Desk["perform"], { name, input }: Call): Promise<Result<OperationName>> {
  const call = JSON.stringify([name, input]);
  const fresh = ROUTE_TABLE[name].creates ? crypto.randomUUID() : undefined;
  const key = unanswered?.call === call ? unanswered.key : fresh;
  unanswered = undefined;
  try {
    const result = await perform(name, input, readProof(), key);
    const challenge = !result.ok && result.refusal.code === "human_required" && result.refusal.facts?.passkey;
    if (!challenge) return result;
    // The challenge is bound to the call, so the very same call is repeated with the answer, once.
    const assertion = await assertPasskey(challenge);
    return assertion.ok ? await perform(name, input, readProof(), key, assertion.value) : assertion;
  } catch {
    unanswered = { call, key };
    return NO_ANSWER;
  }
}
