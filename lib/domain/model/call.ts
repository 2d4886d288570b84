import type { ModelSetting } from "./setting";

export const MODEL_PURPOSES = ["filing", "question", "test"] as const;
export type ModelPurpose = (typeof MODEL_PURPOSES)[number];

export const MAX_ANSWER_BYTES = 1024 * 1024;

/** Everything that a model is sent. */
export interface ModelPrompt {
  system: string;
  prompt: string;
  /** The JSON Schema of the answer, which must describe an object. */
  schema: Record<string, unknown>;
}

export interface ModelRequest extends ModelPrompt {
  purpose: ModelPurpose;
  /** The message that is being planned, so that the call can be shown with its batch. */
  messageId?: string | undefined;
}

/** A figure is null if the model did not report it. */
export interface ModelUsage {
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

export const UNKNOWN_USAGE: ModelUsage = { inputTokens: null, outputTokens: null, costUsd: null };

/**
 * Why a call gave no answer. `refused` means that the key, the sign-in or the request was turned down, `over_limit`
 * that the day's calls are used up, and `stopped` that Docket was stopping.
 */
export const MODEL_FAILURE_CAUSES = [
  "off",
  "down",
  "slow",
  "rate_limited",
  "over_limit",
  "refused",
  "nonsense",
  "stopped",
] as const;
export type ModelFailureCause = (typeof MODEL_FAILURE_CAUSES)[number];

export interface ModelFailure {
  ok: false;
  cause: ModelFailureCause;
  /** The cause in a sentence for the owner. It never holds a key. */
  message: string;
  retryAfterSeconds?: number | undefined;
  usage: ModelUsage;
}

/** An answer is any JSON value. The caller must check it, because a model may ignore the schema. */
export type ModelResult = { ok: true; answer: unknown; usage: ModelUsage } | ModelFailure;

/** Makes one call, without retries. When the signal aborts, it ends whatever it has started. */
export type CallModel<S = ModelSetting> = (
  setting: S,
  prompt: ModelPrompt,
  signal: AbortSignal,
) => Promise<ModelResult>;

export function modelFailure(cause: ModelFailureCause, message: string, usage = UNKNOWN_USAGE): ModelFailure {
  return { ok: false, cause, message, usage };
}
