import type { OperationInput } from "@/lib/contracts/operations";
import { throwRefusal, getRefusalFromError } from "@/lib/domain/decision";
import type { ApiCallOptions, ApiClient } from "./client";

/**
 * Releases a claim. If the claim has already ended, saves the reason on its handoff so that it is not lost, then
 * throws.
 */
export async function releaseClaimKeepingReason(
  client: ApiClient,
  input: OperationInput<"releaseClaim">,
  options?: ApiCallOptions,
) {
  try {
    return await client("releaseClaim", input, options);
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal || !["lease_expired", "claim_revoked", "claim_ended"].includes(refusal.code)) throw error;
    await client("noteHandoff", { id: input.id, note: input.reason }, options).catch(() =>
      throwRefusal({ ok: false, refusal }),
    );
    const hint = "Your reason is kept on its handoff. Stop working on it.";
    return throwRefusal({ ok: false, refusal: { ...refusal, hint } });
  }
}
