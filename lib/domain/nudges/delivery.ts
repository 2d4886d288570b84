import { addSeconds, DAY, type Instant, MINUTE } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { same } from "../values";
import { ADAPTERS, type AdapterSettings } from "./adapter";

export const DELIVERY_STATES = [
  /** Until quiet hours end, or the board is closed. */
  "held",
  /** Recorded before the destination is touched, so that a crash leaves a trace. */
  "sending",
  "sent",
  /** It will be tried again. */
  "failed",
  "abandoned",
  /** It may have arrived, and the destination cannot say. The owner decides. */
  "unknown",
  /** Its cause went, or it expired, before it could be sent. */
  "suppressed",
] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];

export const NUDGE_RESULTS = ["created", "updated", "skipped", "error"] as const;
export type NudgeResult = (typeof NUDGE_RESULTS)[number];

/** What has become of one nudge at one adapter. */
export interface Delivery {
  key: string;
  state: DeliveryState;
  attempts: number;
  nextAt: Instant | null;
  /** The key of the notice that carried it: its own, unless it was merged. */
  sentAs: string | null;
  /** Of that notice, to tell when its words have changed. */
  digest: string | null;
  /** What went wrong. */
  reason: string | null;
  createdAt: Instant;
  at: Instant;
}

const MOST_ATTEMPTS = 6;

/** One minute, then four, sixteen and so on, unless the destination asks for longer. */
export function afterFailure(
  attempts: number,
  retryAfterSeconds: number | undefined,
  now: Instant,
): { state: DeliveryState; nextAt: Instant | null } {
  if (attempts >= MOST_ATTEMPTS) return { state: "abandoned", nextAt: null };
  const seconds = Math.max(MINUTE * 4 ** (attempts - 1), Math.min(retryAfterSeconds ?? 0, DAY));
  return { state: "failed", nextAt: addSeconds(now, seconds) };
}

/** An adapter that is new, or points somewhere new, has yet to show what it would send. */
export function checkStartsDry(before: AdapterSettings, after: AdapterSettings): Decision {
  const hasty = ADAPTERS.find(
    (name) =>
      after[name]?.live &&
      !same({ ...after[name], live: false }, before[name] && { ...before[name], live: false }),
  );
  return hasty
    ? refuseField(
        `adapters.${hasty}.live`,
        `The adapter "${hasty}" starts in dry run, as it does after any change of destination.`,
        "Save it with live off, look at what it would send, and then turn it on.",
      )
    : accept();
}
