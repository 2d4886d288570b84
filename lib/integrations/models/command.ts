import { type CallModel, modelFailure, UNKNOWN_USAGE } from "@/lib/domain/model/call";
import type { ModelSettingOf } from "@/lib/domain/model/setting";
import { tryParseJson } from "@/lib/domain/try";
import { envWithoutCredentials } from "../environment";
import { expandHomePrefix } from "../paths";
import { runModelProgram } from "./program";

export const callCommand: CallModel<ModelSettingOf<"command">> = async ({ argv }, prompt, signal) => {
  const [program = "", ...args] = argv;
  const input = `${JSON.stringify(prompt)}\n`;
  const env = envWithoutCredentials(process.env);
  const ran = await runModelProgram({ program: expandHomePrefix(program), args, input, env }, signal);
  if ("cause" in ran) return ran;
  if (ran.problem) return modelFailure("down", ran.problem);
  const answer = tryParseJson(ran.output);
  return answer === undefined
    ? modelFailure("nonsense", "The program's output is not JSON.")
    : { ok: true, answer, usage: UNKNOWN_USAGE };
};
