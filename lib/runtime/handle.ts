import type { OperationName } from "@/lib/contracts/operations";
import type { WriteTrace } from "@/lib/ledger/context";
import type { OperationResponse, OperationRequest } from "@/lib/ledger/execute";

/** The interface through which the Next.js code uses Docket's server process. */
export interface Runtime {
  execute<N extends OperationName>(call: OperationRequest<N>): Promise<OperationResponse<N>>;
  /**
   * The name of the sign-in cookie. It includes the home folder's id, so that two Dockets on one machine do not share
   * it.
   */
  cookieName: string;
  /** Calls the listener after each commit, until the signal is aborted. */
  subscribe(listener: (trace: WriteTrace) => void, until: AbortSignal): void;
  /**
   * Calls `onChange` when the credential expires or is revoked, its grants change, or something becomes hidden from
   * it.
   */
  watchAccess(
    credential: Exclude<OperationRequest["credential"], "system" | undefined>,
    onChange: () => void,
    until: AbortSignal,
  ): void;
  /** Records that the owner has a page open until the signal is aborted. Nudges are held back during that time. */
  trackOpenPage(until: AbortSignal): void;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
}

// Next.js loads a module separately for each of its layers, so the single runtime is stored on the global object.
const RUNTIME_KEY = Symbol.for("docket.runtime");
const globalStore = globalThis as { [RUNTIME_KEY]?: Runtime };

export function setGlobalRuntime(runtime: Runtime): void {
  globalStore[RUNTIME_KEY] = runtime;
}

export function getRuntime(): Runtime {
  const provided = globalStore[RUNTIME_KEY];
  if (!provided)
    throw new Error(
      "Next.js was started by itself, without Docket's ledger or guard. Use `npm start` or `npm run dev`.",
    );
  return provided;
}
