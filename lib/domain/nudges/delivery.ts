import { addSeconds, DAY_SECONDS, type Instant, MINUTE_SECONDS } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { isDeepEqual } from "../values";
import { NUDGE_ADAPTERS, type NudgeAdapterSettings } from "./adapter";

export const NUDGE_DELIVERY_STATES = [
  /** The nudge is held back during quiet hours, or for a while when the board is open in a browser. */
  "held",
  /** Sending has started. This is recorded before contacting the destination, so that a crash leaves a trace. */
  "sending",
  "sent",
  /** Sending failed, and will be retried. */
  "failed",
  "abandoned",
  /** It may have arrived, but the destination cannot tell. After an error, the owner decides whether to resend. */
  "unknown",
  /** The nudge expired, or was no longer needed, before it could be sent. */
  "suppressed",
] as const;
export type NudgeDeliveryState = (typeof NUDGE_DELIVERY_STATES)[number];

export const NUDGE_RESULTS = ["created", "updated", "skipped", "error"] as const;
export type NudgeResult = (typeof NUDGE_RESULTS)[number];

export interface NudgeDelivery {
  key: string;
  state: NudgeDeliveryState;
  attempts: number;
  nextAt: Instant | null;
  /** The key of the message that carried the nudge. It is the nudge's own key unless several nudges were merged. */
  sentAs: string | null;
  /** A digest of the message that was sent, used to detect when its text has changed. */
  digest: string | null;
  /** The error from the last attempt to send, if any. */
  reason: string | null;
  createdAt: Instant;
  at: Instant;
}

export const UNCONFIRMED_DELIVERY_MESSAGE =
  "It was handed to the system, which does not say whether it was shown.";

/**
 * Whether a nudge was handed over without an error but never confirmed. Such a delivery raises no finding, and needs
 * no decision from the owner.
 */
export function isDeliveryUnconfirmed({ state, reason }: Pick<NudgeDelivery, "state" | "reason">): boolean {
  return state === "unknown" && reason === null;
}

const MAX_DELIVERY_ATTEMPTS = 6;

/**
 * Schedules a retry after 1, 4, 16 minutes and so on, or later if the destination asks. After the last attempt, the
 * delivery is abandoned.
 */
export function scheduleDeliveryRetry(
  attempts: number,
  retryAfterSeconds: number | undefined,
  now: Instant,
): { state: NudgeDeliveryState; nextAt: Instant | null } {
  if (attempts >= MAX_DELIVERY_ATTEMPTS) return { state: "abandoned", nextAt: null };
  const seconds = Math.max(
    MINUTE_SECONDS * 4 ** (attempts - 1),
    Math.min(retryAfterSeconds ?? 0, DAY_SECONDS),
  );
  return { state: "failed", nextAt: addSeconds(now, seconds) };
}

/**
 * Refuses to make an adapter live if it is new or its destination has changed. It must first be saved in dry run, so
 * that the owner can see what it would send.
 */
export function checkAdapterStartsInDryRun(
  before: NudgeAdapterSettings,
  after: NudgeAdapterSettings,
): Decision {
  const untried = NUDGE_ADAPTERS.find(
    (name) =>
      after[name]?.live &&
      !isDeepEqual({ ...after[name], live: false }, before[name] && { ...before[name], live: false }),
  );
  return untried
    ? refuseField(
        `adapters.${untried}.live`,
        `The adapter "${untried}" starts in dry run, as it does after any change of destination.`,
        "Save it with live off, look at what it would send, and then turn it on.",
      )
    : accept();
}
