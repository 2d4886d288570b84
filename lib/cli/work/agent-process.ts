import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export interface AgentProcess {
  /** Resolves with a phrase that describes how the process ended. Rejects if the process could not be started. */
  ended: Promise<string>;
  /** Stops the process and every process that it started. */
  stop(): Promise<void>;
}

const GRACE_SECONDS = 5;
/**
 * A shell script that kills the agent's process group if the runner dies without cleaning up. It notices that through
 * a pipe from the runner, which closes.
 */
const WATCHDOG_SCRIPT = `read group && { read _ || { kill -TERM "-$group" && sleep ${GRACE_SECONDS} && kill -KILL "-$group"; }; }`;

/** Starts the agent's command without a shell and in its own process group, so that the whole group can be stopped. */
export function startAgentProcess(
  [command = "", ...args]: string[],
  { input, env, quiet }: { input: string; env: NodeJS.ProcessEnv; quiet?: boolean },
): AgentProcess {
  // The watchdog starts first, since the runner could be killed while the agent's command is starting.
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.stdin.on("error", () => undefined);
  const child = spawn(command, args, { env, detached: true, stdio: ["pipe", quiet ? 2 : 1, 2] });
  const { pid } = child;
  if (pid === undefined) watchdog.stdin.end();
  else watchdog.stdin.write(`${pid}\n`);
  // The packet is sent last, so that no command begins its work before the watchdog knows of it.
  // Errors on stdin are ignored, because a command may exit without reading its packet.
  child.stdin?.on("error", () => undefined).end(input);
  const ended = once(child, "exit").then(
    ([code, signal]) => (signal ? `was ended by ${String(signal)}` : `ended with status ${String(code)}`),
    (cause: unknown) => {
      const { code = "" } = cause as NodeJS.ErrnoException;
      throw new Error(
        `"${command}" could not be started (${code}); check its name and that it is executable.`,
        { cause },
      );
    },
  );
  if (pid === undefined) return { ended, stop: () => Promise.resolve() };

  const signal = (name: NodeJS.Signals | 0) => {
    try {
      return process.kill(-pid, name);
    } catch {
      return false;
    }
  };
  return {
    ended,
    async stop() {
      const deadline = performance.now() + GRACE_SECONDS * 1000;
      for (let alive = signal("SIGTERM"); alive && performance.now() < deadline; alive = signal(0))
        await sleep(25);
      signal("SIGKILL");
      watchdog.stdin.end("\n");
    },
  };
}
