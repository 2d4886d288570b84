import { toast } from "sonner";
import type { OperationInput, OperationName, OperationResult } from "@/lib/contracts/operations";
import type { Refusal } from "@/lib/domain/decision";
import { keysOf, pick } from "@/lib/domain/values";
import { formatRefusalMessage } from "../labels/refusal";
import { useSession } from "./session";
import { getUndoCall } from "./undo-call";
import { type OperationCall, NO_RESPONSE_REFUSAL } from "./send";
import { pushUndoEntry } from "./undo";
import { type SendCallsOptions, useSendCalls } from "./use-send-calls";

export interface MutationOptions extends Pick<SendCallsOptions, "optimistic"> {
  /** The message of the toast shown on success. The toast offers Undo if the change can be undone. */
  done?: string;
  /** What to say after Undo, where that does not simply take back what `done` said. */
  undone?: string;
  /** Suppresses the error toast, because the caller displays the refusal itself. */
  quiet?: boolean;
}

export type MutateFunction = <N extends OperationName>(
  name: N,
  input: OperationInput<N>,
  gesture?: MutationOptions,
) => Promise<OperationResult<N>>;

/**
 * Returns a function that runs a write operation, with toasts and undo. A failure is returned as a refusal,
 * not thrown.
 */
export function useApiMutation(): MutateFunction {
  const send = useSendCalls();
  const { settings } = useSession();
  return async <N extends OperationName>(
    name: N,
    input: OperationInput<N>,
    gesture: MutationOptions = {},
  ) => {
    const call = { name, input } as OperationCall;
    const [result = NO_RESPONSE_REFUSAL] = await send({ calls: [call], optimistic: gesture.optimistic });
    // The app calls `markSeen` automatically, so that call is not recorded as a change to undo.
    if (result.ok && name !== "markSeen") {
      const opposite = getUndoCall(call, result, settings);
      const left =
        opposite?.name === "updateSettings"
          ? pick(result.value as typeof settings, keysOf(opposite.input))
          : undefined;
      const undoing = pushUndoEntry(send, {
        undoCalls: opposite ? [opposite] : [],
        words: gesture.done,
        undone: gesture.undone,
        left,
      });
      if (gesture.done) toast(gesture.done, undoing);
    }
    if (!result.ok && !gesture.quiet) showRefusalToast(result.refusal);
    return result as OperationResult<N>;
  };
}

export function showRefusalToast(refusal: Refusal): void {
  toast.error(formatRefusalMessage(refusal));
}
