export const NUDGE_ADAPTERS = ["desktop", "reminders", "ntfy", "webhook", "command"] as const;
export type NudgeAdapterName = (typeof NUDGE_ADAPTERS)[number];

/** Where each adapter delivers. Tokens are kept in the owner's own files, and never in the ledger. */
export interface NudgeDestinations {
  desktop: object;
  reminders: { list: string };
  ntfy: { server: string; topic: string; tokenFile?: string };
  webhook: { url: string; tokenFile?: string };
  /** The program to run, followed by its arguments. */
  command: { command: string[] };
}

/**
 * The settings of each nudge adapter. An omitted adapter is off, and one that is not `live` only shows what it would
 * send.
 */
export type NudgeAdapterSettings = {
  [N in NudgeAdapterName]?: (NudgeDestinations[N] & { live: boolean }) | undefined;
};

/** The message that a nudge adapter sends. The adapter is given no other information. */
export interface NudgeMessage {
  /** An id that stays the same across retries. It reveals nothing about the task. */
  key: string;
  title: string;
  message: string;
  url: string;
}

export type NudgeSendResult =
  | { outcome: "sent" }
  /** The message certainly did not arrive. */
  | { outcome: "failed"; reason: string; retryAfterSeconds?: number }
  /** The message may or may not have arrived. */
  | { outcome: "unknown"; reason: string };

/** The message was handed over without an error, but to a destination that can drop it silently. */
export interface UnconfirmedSendResult {
  outcome: "unconfirmed";
}

/** Delivers nudges to one kind of destination. None of its methods throws. */
export interface NudgeAdapter {
  /** Returns exactly the payload that would be sent, without any token. */
  render(notice: NudgeMessage): unknown;
  /** Checks the destination without writing to it, and returns what is wrong, if anything. */
  verify(): Promise<string | undefined>;
  send(notice: NudgeMessage): Promise<NudgeSendResult | UnconfirmedSendResult>;
  /** Whether a message with this key has arrived since the given instant. Undefined if the destination cannot tell. */
  find?(key: string, since: string): Promise<boolean | undefined>;
  /** Changes the text of a delivered message. Returns false if there is none, and never creates one. */
  update?(notice: NudgeMessage): Promise<boolean>;
}
