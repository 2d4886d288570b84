import { type Instant, MINUTE_SECONDS, secondsBetween } from "@/lib/domain/agenda/time";
import { accept, type Decision, refuse } from "@/lib/domain/decision";
import { formatCount } from "@/lib/domain/text";
import type { ReadContext } from "./context";

export type WriteRateLimiter = (ctx: ReadContext) => Decision;

/**
 * Creates a limiter for each agent's writes per minute. The counts are only in memory, because the limit protects
 * against an agent stuck in a loop, not against an attacker.
 */
export function createWriteRateLimiter(): WriteRateLimiter {
  const minutes = new Map<string, { began: Instant; writes: number }>();
  return ({ actor, now, settings: { writesPerMinute } }) => {
    if (actor.kind !== "agent") return accept();
    const known = minutes.get(actor.id);
    const minute =
      known && now >= known.began && secondsBetween(known.began, now) < MINUTE_SECONDS
        ? known
        : { began: now, writes: 0 };
    minutes.set(actor.id, minute);
    if (++minute.writes <= writesPerMinute) return accept();

    const retryAfter = Math.ceil(MINUTE_SECONDS - secondsBetween(minute.began, now));
    return refuse(
      "rate_limited",
      `You are over the limit of ${formatCount(writesPerMinute, "write")} a minute.`,
      `Try again in ${formatCount(retryAfter, "second")}.`,
      { facts: { retryAfter } },
    );
  };
}
