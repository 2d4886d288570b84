import type { OperationName } from "@/lib/contracts/operations";
import type { Trace } from "@/lib/ledger/context";
import type { Answer, Call } from "@/lib/ledger/execute";

/** All that the Next.js side knows of the process that it runs in. */
export interface Runtime {
  execute<N extends OperationName>(call: Call<N>): Promise<Answer<N>>;
  /** Named for the home, so that two Dockets on one machine keep their own sign-ins. */
  cookieName: string;
  /** Calls the listener after each commit, until the signal is aborted. */
  subscribe(listener: (trace: Trace) => void, until: AbortSignal): void;
  /** Says that the owner has a page open, until the signal is aborted. Nudges wait meanwhile. */
  boardIsOpen(until: AbortSignal): void;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
}

// Next.js loads a module once for each of its layers, so the one runtime lives on the global object.
const KEY = Symbol.for("docket.runtime");
const shared = globalThis as { [KEY]?: Runtime };

export function provideRuntime(runtime: Runtime): void {
  shared[KEY] = runtime;
}

export function runtime(): Runtime {
  const provided = shared[KEY];
  if (!provided)
    throw new Error(
      "Next.js was started by itself, without Docket's ledger or guard. Use `npm start` or `npm run dev`.",
    );
  return provided;
}
