import type { NudgeAdapter, NudgeDestinations, NudgeMessage } from "@/lib/domain/nudges/adapter";
import { expandHomePrefix } from "../paths";
import { explainMissingProgram, runNudgeProgram } from "./program";

/**
 * Creates the adapter that delivers a nudge by running a program. Exit status 0 counts as delivered, and an ordinary
 * failure is retried.
 */
export function createCommandNudgeAdapter(
  { command }: NudgeDestinations["command"],
  timeoutMs = 30_000,
): NudgeAdapter {
  const [typed = "", ...args] = command;
  const program = expandHomePrefix(typed);
  const inputOf = ({ key, title, message, url }: NudgeMessage) => ({ key, title, message, url });
  return {
    render: (notice) => ({ program, args, input: inputOf(notice) }),
    verify: () => Promise.resolve(explainMissingProgram(program)),
    async send(notice) {
      const input = `${JSON.stringify(inputOf(notice))}\n`;
      return (await runNudgeProgram({ program, args, input }, timeoutMs)).sending;
    },
  };
}
