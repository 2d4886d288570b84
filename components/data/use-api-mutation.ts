import { toast } from "sonner";
import type { OperationInput, OperationName, OperationResult } from "@/lib/contracts/operations";
import type { Refusal } from "@/lib/domain/decision";
import { keysOf, pick } from "@/lib/domain/values";
import { formatRefusalMessage } from "../labels/refusal";
import { type OperationCall, NO_RESPONSE_REFUSAL } from "./send";
import { useSettings } from "./session";
import { pushUndoEntry } from "./undo";
import { getUndoCall } from "./undo-call";
import { type SendCallsOptions, useSendCalls } from "./use-send-calls";

export interface MutationOptions extends Pick<SendCallsOptions, "optimistic"> {
  /** The message of the toast shown on success. The toast offers Undo if the change can be undone. */
  done?: string;
  /** What to say after Undo, where that does not simply take back what `done` said. */
  undone?: string;
  /** Suppresses the error toast, because the caller displays the refusal itself. */
  quiet?: boolean;
}

/**
 * Returns a function that runs a write operation, with toasts and undo. A failure is returned as a refusal,
 * not thrown.
 */
export function useApiMutation() {
  const send = useSendCalls();
  const settings = useSettings();
  return async <N extends OperationName>(
    name: N,
    input: OperationInput<N>,
    options: MutationOptions = {},
  ): Promise<OperationResult<N>> => {
    const call = { name, input } as OperationCall;
    const [result = NO_RESPONSE_REFUSAL] = await send({ calls: [call], optimistic: options.optimistic });
    // The app calls `markSeen` automatically, so that call is not recorded as a change to undo.
    if (result.ok && name !== "markSeen") {
      const undoCall = getUndoCall(call, result, settings);
      const left =
        undoCall?.name === "updateSettings"
          ? pick(result.value as typeof settings, keysOf(undoCall.input))
          : undefined;
      const undoButton = pushUndoEntry(send, {
        undoCalls: undoCall ? [undoCall] : [],
        words: options.done,
        undone: options.undone,
        left,
      });
      if (options.done) toast(options.done, undoButton);
    }
    if (!result.ok && !options.quiet) showRefusalToast(result.refusal);
    return result as OperationResult<N>;
  };
}

/** Like `useApiMutation`, for the submit function of a form, which shows a refusal itself. */
export function useFormMutation() {
  const mutate = useApiMutation();
  return <N extends OperationName>(name: N, input: OperationInput<N>, done?: string) =>
    mutate(name, input, { done, quiet: true });
}

export function showRefusalToast(refusal: Refusal): void {
  toast.error(formatRefusalMessage(refusal));
}
