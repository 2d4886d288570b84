import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { isDay } from "@/lib/domain/agenda/time";

export const RECENT_REFUSALS_QUERY = { limit: 10 };

/** Builds the `listGrants` input for the day given in the URL. A missing or invalid day means the present. */
export function buildGrantsQuery(asked: string | null | undefined) {
  return { on: asked && isDay(asked) ? asked : undefined, limit: INPUT_LIMITS.page };
}
