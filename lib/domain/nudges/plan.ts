import { type Instant, MINUTE_SECONDS, secondsBetween } from "../agenda/time";
import {
  type NudgeDelivery,
  isDeliveryUnconfirmed,
  type NudgeResult,
  UNCONFIRMED_DELIVERY_MESSAGE,
} from "./delivery";
import type { Nudge } from "./nudge";

/** When more than this many nudges are due at once, they are merged into one message. */
const MAX_SEPARATE_NUDGES = 3;
/** How long nudges are held while the board is open. The wait is limited, because nobody may be looking at the tab. */
const OPEN_BOARD_HOLD_SECONDS = 10 * MINUTE_SECONDS;

interface NudgeSendConditions {
  now: Instant;
  quiet: boolean;
  boardOpen: boolean;
}

interface NudgeSendPlan<D> {
  /** The nudges to send, in groups that each become one message. */
  send: Nudge[][];
  hold: Nudge[];
  /** The nudges that need no action, because their delivery has finished or is not yet due for a retry. */
  leave: { nudge: Nudge; delivery: D }[];
}

export function planNudgeSending<D extends NudgeDelivery>(
  nudges: Nudge[],
  deliveryOf: (key: string) => D | undefined,
  { now, quiet, boardOpen }: NudgeSendConditions,
): NudgeSendPlan<D> {
  const all = nudges.map((nudge) => ({ nudge, delivery: deliveryOf(nudge.key) }));
  const isDue = (delivery: NudgeDelivery | undefined) =>
    !delivery ||
    delivery.state === "held" ||
    (delivery.state === "failed" && (delivery.nextAt ?? now) <= now);
  const leave = all.flatMap(({ nudge, delivery }) =>
    delivery && !isDue(delivery) ? { nudge, delivery } : [],
  );
  const due = all.filter(({ delivery }) => isDue(delivery));

  // The owner chose the minute of a to-do's nudge, so it is never held.
  const [timed, others] = [
    due.filter(({ nudge }) => nudge.kind === "time"),
    due.filter(({ nudge }) => nudge.kind !== "time"),
  ];
  const isOverdue = others.some(
    ({ delivery }) => delivery && secondsBetween(delivery.createdAt, now) >= OPEN_BOARD_HOLD_SECONDS,
  );
  if (quiet || (boardOpen && !isOverdue))
    return { send: groupIntoMessages(timed), hold: others.map(({ nudge }) => nudge), leave };
  return { send: [...groupIntoMessages(timed), ...groupIntoMessages(others)], hold: [], leave };
}

function groupIntoMessages(due: { nudge: Nudge; delivery: NudgeDelivery | undefined }[]): Nudge[][] {
  const nudges = due.map(({ nudge }) => nudge);
  const merges = due.length > MAX_SEPARATE_NUDGES || due.some(({ delivery }) => delivery?.state === "held");
  return merges ? [nudges] : nudges.map((nudge) => [nudge]);
}

export function explainSkippedDelivery(delivery: NudgeDelivery): { result: NudgeResult; reason: string } {
  const { state, reason, nextAt, sentAs, key } = delivery;
  if (state === "sent")
    return {
      result: "skipped",
      reason: sentAs === key ? "It has been sent." : "It has been sent, with others.",
    };
  if (isDeliveryUnconfirmed(delivery)) return { result: "skipped", reason: UNCONFIRMED_DELIVERY_MESSAGE };
  if (state === "failed") return { result: "skipped", reason: `It is tried again after ${nextAt ?? ""}.` };
  if (state === "abandoned") return { result: "error", reason: `It was given up. ${reason ?? ""}` };
  if (state === "unknown" || state === "sending")
    return {
      result: "error",
      reason: `It may have arrived, so it is not sent again. ${reason ?? ""}`.trim(),
    };
  return { result: "skipped", reason: "It was left unsent." };
}
