import {
  type CallModel,
  type ModelFailureCause,
  modelFailure,
  type ModelPrompt,
  type ModelResult,
} from "@/lib/domain/model/call";
import { callModel } from "@/lib/integrations/models";

// A stand-in for a language model, which gives the answers that a test has written. It understands nothing.

/** An answer, the cause of a failure, or a function that gives either when it is asked. */
export type ScriptedAnswer =
  | object
  | ModelFailureCause
  | ((
      prompt: ModelPrompt,
      signal: AbortSignal,
    ) => object | ModelFailureCause | Promise<object | ModelFailureCause>);

export const SCRIPTED_MODEL = { kind: "command", argv: ["scripted-stand-in"] };
export const SCRIPTED_USAGE = { inputTokens: 1000, outputTokens: 100, costUsd: 0.01 };

export function createScriptedModel() {
  let script: ScriptedAnswer[] = [];
  /** Everything that the model has been sent. */
  const prompts: ModelPrompt[] = [];

  const call: CallModel = async (setting, prompt, signal): Promise<ModelResult> => {
    if (setting.kind !== "command" || setting.argv[0] !== SCRIPTED_MODEL.argv[0])
      return callModel(setting, prompt, signal);
    prompts.push(prompt);
    const next = (script.length > 1 ? script.shift() : script[0]) ?? "down";
    const answer: object | ModelFailureCause = typeof next === "function" ? await next(prompt, signal) : next;
    return typeof answer === "string"
      ? modelFailure(answer, `The scripted model is ${answer}.`)
      : { ok: true, answer: structuredClone(answer), usage: SCRIPTED_USAGE };
  };
  return {
    call,
    prompts,
    /** Sets the answers to the next calls, in order. The last one is repeated. */
    answer: (...answers: ScriptedAnswer[]) => void (script = answers),
  };
}
