import { LIMITS } from "@/lib/contracts/limits";
import { isDay } from "@/lib/domain/agenda/time";

export const RECENT_REFUSALS = { limit: 10 };

/** For the day that the address names. Anything that is not a day means now. */
export function grantsOn(asked: string | null | undefined) {
  return { on: asked && isDay(asked) ? asked : undefined, limit: LIMITS.page };
}
