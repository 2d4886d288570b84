import type { Adapter, Destinations, Notice } from "@/lib/domain/nudges/adapter";
import { withHome } from "../paths";
import { programProblem, runProgram } from "./program";

/** The program's exit status is taken at its word: 0 is delivered, and an ordinary failure is tried again. */
export function commandAdapter({ command }: Destinations["command"], timeoutMs = 30_000): Adapter {
  const [typed = "", ...args] = command;
  const program = withHome(typed);
  const inputOf = ({ key, title, message, url }: Notice) => ({ key, title, message, url });
  return {
    render: (notice) => ({ program, args, input: inputOf(notice) }),
    verify: () => Promise.resolve(programProblem(program)),
    async send(notice) {
      const input = `${JSON.stringify(inputOf(notice))}\n`;
      return (await runProgram({ program, args, input }, timeoutMs)).sending;
    },
  };
}
