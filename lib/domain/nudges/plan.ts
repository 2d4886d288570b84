import { type Instant, MINUTE, secondsBetween } from "../agenda/time";
import type { Delivery, NudgeResult } from "./delivery";
import type { Nudge } from "./nudge";

/** More than so many at once are sent as one. */
const MOST_APART = 3;
/** An open tab is no proof that anybody is looking at it. */
const OPEN_BOARD_SECONDS = 10 * MINUTE;

export interface Circumstances {
  now: Instant;
  quiet: boolean;
  boardOpen: boolean;
}

export interface SendingPlan<D> {
  /** Each is one notice. */
  send: Nudge[][];
  hold: Nudge[];
  /** Whatever has a delivery that is over, or not due again yet. */
  leave: { nudge: Nudge; delivery: D }[];
}

export function planSending<D extends Delivery>(
  nudges: Nudge[],
  deliveryOf: (key: string) => D | undefined,
  { now, quiet, boardOpen }: Circumstances,
): SendingPlan<D> {
  const all = nudges.map((nudge) => ({ nudge, delivery: deliveryOf(nudge.key) }));
  const isDue = (delivery: Delivery | undefined) =>
    !delivery ||
    delivery.state === "held" ||
    (delivery.state === "failed" && (delivery.nextAt ?? now) <= now);
  const leave = all.flatMap(({ nudge, delivery }) =>
    delivery && !isDue(delivery) ? { nudge, delivery } : [],
  );
  const due = all.filter(({ delivery }) => isDue(delivery));
  const waiting = due.map(({ nudge }) => nudge);

  const isOverdue = due.some(
    ({ delivery }) => delivery && secondsBetween(delivery.createdAt, now) >= OPEN_BOARD_SECONDS,
  );
  if (quiet || (boardOpen && !isOverdue)) return { send: [], hold: waiting, leave };
  const merges = due.length > MOST_APART || due.some(({ delivery }) => delivery?.state === "held");
  return { send: merges ? [waiting] : waiting.map((nudge) => [nudge]), hold: [], leave };
}

/** Why nothing is done about a nudge, and whether that is a fault. */
export function standingOfDelivery({ state, reason, nextAt, sentAs, key }: Delivery): {
  result: NudgeResult;
  reason: string;
} {
  if (state === "sent")
    return {
      result: "skipped",
      reason: sentAs === key ? "It has been sent." : "It has been sent, with others.",
    };
  if (state === "failed") return { result: "skipped", reason: `It is tried again after ${nextAt ?? ""}.` };
  if (state === "abandoned") return { result: "error", reason: `It was given up. ${reason ?? ""}` };
  if (state === "unknown" || state === "sending")
    return {
      result: "error",
      reason: `It may have arrived, so it is not sent again. ${reason ?? ""}`.trim(),
    };
  return { result: "skipped", reason: "It was left unsent." };
}
