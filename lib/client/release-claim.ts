import type { OperationInput, OperationOutput } from "@/lib/contracts/operations";
import { throwRefusal, getRefusalFromError, refuse } from "@/lib/domain/decision";
import type { ApiCallOptions, ApiClient } from "./client";

/**
 * Releases a claim. If the claim has already ended, saves the reason on its handoff so that it is not lost, then
 * throws.
 */
export async function releaseClaimKeepingReason(
  client: ApiClient,
  input: OperationInput<"releaseClaim">,
  options?: ApiCallOptions,
): Promise<OperationOutput<"releaseClaim">> {
  try {
    return await client("releaseClaim", input, options);
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal || !["lease_expired", "claim_revoked", "claim_ended"].includes(refusal.code)) throw error;
    await client("noteHandoff", { id: input.id, note: input.reason }, options).catch(() =>
      throwRefusal({ ok: false, refusal }),
    );
    return throwRefusal(
      refuse(refusal.code, refusal.detail, "Your reason is kept on its handoff. Stop working on it.", {
        facts: refusal.facts,
      }),
    );
  }
}
