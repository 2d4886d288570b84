import { toast } from "sonner";
import type { Input, OperationName, Result } from "@/lib/contracts/operations";
import type { Refusal } from "@/lib/domain/decision";
import { keysOf, pick } from "@/lib/domain/values";
import { sayRefusal } from "../words/refusal";
import { useDesk } from "./desk";
import { oppositeOf } from "./opposite";
import { type Call, NO_ANSWER } from "./send";
import { offerUndo } from "./undo";
import { type Sending, useSend } from "./use-send";

export interface Gesture extends Pick<Sending, "optimistic"> {
  /** Announces success, with Undo if the change allows. */
  done?: string;
  /** The caller shows a refusal itself. */
  quiet?: boolean;
}

export type Act = <N extends OperationName>(
  name: N,
  input: Input<N>,
  gesture?: Gesture,
) => Promise<Result<N>>;

/** Makes a change. It answers with a refusal rather than throwing. */
export function useAct(): Act {
  const send = useSend();
  const { settings } = useDesk();
  return async <N extends OperationName>(name: N, input: Input<N>, gesture: Gesture = {}) => {
    const call = { name, input } as Call;
    const [result = NO_ANSWER] = await send({ calls: [call], optimistic: gesture.optimistic });
    // Docket says "seen" by itself, which is no gesture.
    if (result.ok && name !== "markSeen") {
      const opposite = oppositeOf(call, result, settings);
      const left =
        opposite?.name === "updateSettings"
          ? pick(result.value as typeof settings, keysOf(opposite.input))
          : undefined;
      const undoing = offerUndo(send, { opposites: opposite ? [opposite] : [], words: gesture.done, left });
      if (gesture.done) toast(gesture.done, undoing);
    }
    if (!result.ok && !gesture.quiet) showRefusal(result.refusal);
    return result as Result<N>;
  };
}

export function showRefusal(refusal: Refusal): void {
  toast.error(sayRefusal(refusal));
}
