import { accept, type Decision, refuse } from "@/lib/domain/decision";
import type { WriteTrace } from "@/lib/ledger/context";

/**
 * Events that do not wake waiting calls. They cannot change what is claimable, and are most of what busy agents write.
 */
const NON_WAKING_EVENTS = /^(run|evidence|comment|handoff|note)\./;

/** Lets long-polling calls sleep until a commit may have produced something for them. */
export function createLongPollWaiter(stopping: AbortSignal) {
  const sleepers = new Set<() => void>();
  const wake = () => {
    for (const sleeper of sleepers) sleeper();
  };
  stopping.addEventListener("abort", wake);

  return {
    wake,
    onCommit: ({ events }: WriteTrace) => {
      if (events.some((type) => !NON_WAKING_EVENTS.test(type))) wake();
    },

    async sleep(ms: number, hungUp?: AbortSignal): Promise<Decision> {
      // Refuse during shutdown, because an empty response would wrongly tell the caller that there is no work.
      if (stopping.aborted)
        return refuse("ledger_unavailable", "Docket is stopping.", "Call again once it is back.");
      await new Promise<void>((resolve) => {
        const sleeper = () => {
          clearTimeout(timer);
          sleepers.delete(sleeper);
          hungUp?.removeEventListener("abort", sleeper);
          // Resume only after the request that caused the wake-up has been answered.
          setImmediate(resolve);
        };
        const timer = setTimeout(sleeper, ms);
        sleepers.add(sleeper);
        hungUp?.addEventListener("abort", sleeper);
      });
      return accept();
    },
  };
}
