import type { Instant } from "@/lib/domain/agenda/time";
import { repeatUntil } from "./timers";

const TICK_MS = 1000;
/**
 * A gap this long between timer ticks means that the machine slept, or that Docket was too busy to answer heartbeats.
 */
const SLEEP_THRESHOLD_MS = 5000;

/**
 * Returns a function that tests whether an instant fell within the last period in which this process was suspended.
 */
export function watchForSystemSleep(clock: () => Instant, until: AbortSignal): (at: Instant) => boolean {
  let seen = { ms: Date.now(), at: clock() };
  let sleep = { from: "", to: "" };
  const look = () => {
    const now = { ms: Date.now(), at: clock() };
    if (now.ms - seen.ms > SLEEP_THRESHOLD_MS) sleep = { from: seen.at, to: now.at };
    seen = now;
  };
  repeatUntil(until, TICK_MS, look);
  return (at) => {
    // Check now, because a request can arrive after waking and before the next timer tick.
    look();
    return sleep.from < at && at <= sleep.to;
  };
}
