import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { CLEAN_ENV, killOnExit, ROOT, createServerCallers } from "../../tests/support/server";
import { HOST_BUNDLE_FOLDER } from "./bundle-host";

export type HostedServer = ReturnType<typeof createServerCallers> & {
  stop(signal?: "SIGKILL"): Promise<unknown>;
};

/**
 * A process that serves one fresh home after another, since loading Next.js and its pages takes longer than most tests.
 * Killing a server kills the process, and the next test gets a new one.
 */
export function startServerHost() {
  let child: ChildProcess | undefined;

  async function ask(message: object) {
    if (!child) {
      child = fork(path.join(HOST_BUNDLE_FOLDER, "host-process.js"), { cwd: ROOT, env: CLEAN_ENV });
      killOnExit(child);
    }
    child.send(message);
    return (await once(child, "message"))[0];
  }

  async function stop(signal?: "SIGKILL") {
    if (!signal) return ask({});
    const killed = child!;
    child = undefined;
    killed.kill(signal);
    return once(killed, "exit");
  }

  return {
    serve: async (home: string, vault: string): Promise<HostedServer> => ({
      ...createServerCallers(await ask({ home, vault })),
      stop,
    }),
    end: () => child?.kill("SIGKILL"),
  };
}
