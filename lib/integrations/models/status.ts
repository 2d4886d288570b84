import type { ModelFailureCause } from "@/lib/domain/model/call";

export function causeOfHttpStatus(status: number): ModelFailureCause {
  if (status === 429) return "rate_limited";
  return status >= 500 || status === 408 ? "down" : "refused";
}
