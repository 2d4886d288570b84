import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export interface Child {
  /** Says how it ended. Rejects if it could not be started. */
  ended: Promise<string>;
  /** Ends it and whatever it started. */
  stop(): Promise<void>;
}

const GRACE_SECONDS = 5;
/** Waits on a pipe that closes if the runner is killed outright, and then ends the group in its stead. */
const WATCHDOG = `read group && { read _ || { kill -TERM "-$group" && sleep ${GRACE_SECONDS} && kill -KILL "-$group"; }; }`;

/** In a process group of its own, and with no shell between. */
export function startChild(
  [command = "", ...args]: string[],
  { input, env, quiet }: { input: string; env: NodeJS.ProcessEnv; quiet: boolean },
): Child {
  // First, since the runner could be killed while it was being started.
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.stdin.on("error", () => undefined);
  const child = spawn(command, args, { env, detached: true, stdio: ["pipe", quiet ? 2 : 1, 2] });
  const { pid } = child;
  if (pid === undefined) watchdog.stdin.end();
  else watchdog.stdin.write(`${pid}\n`);
  // A command need not read its packet.
  child.stdin?.on("error", () => undefined).end(input);
  const ended = once(child, "exit").then(
    ([code, signal]) => (signal ? `was ended by ${String(signal)}` : `ended with status ${String(code)}`),
    (cause: unknown) =>
      Promise.reject(
        new Error(
          `"${command}" could not be started (${(cause as NodeJS.ErrnoException).code ?? ""}); check its name and that it is executable.`,
          { cause },
        ),
      ),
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
