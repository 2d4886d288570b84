import type { Instant } from "@/lib/domain/agenda/time";

const TICK_MS = 1000;
/** A silence this long means that the machine slept, or that Docket could answer no heartbeat. */
const ASLEEP_MS = 5000;

/** Gives a function that says whether an instant fell in the last time that this process stood still. */
export function watchForSleep(clock: () => Instant, until: AbortSignal): (at: Instant) => boolean {
  let seen = { ms: Date.now(), at: clock() };
  let sleep = { from: "", to: "" };
  const look = () => {
    const now = { ms: Date.now(), at: clock() };
    if (now.ms - seen.ms > ASLEEP_MS) sleep = { from: seen.at, to: now.at };
    seen = now;
  };
  const timer = setInterval(look, TICK_MS).unref();
  until.addEventListener("abort", () => clearInterval(timer));
  return (at) => {
    // A request can come before the first tick after waking.
    look();
    return sleep.from < at && at <= sleep.to;
  };
}
