import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { CLEAN_ENV, killOnExit, ROOT, createServerCallers } from "../server";
import { HOST_BUNDLE_FOLDER } from "./bundle";
import type { HostRequest } from "./host-process";

export type HostedServer = ReturnType<typeof createServerCallers> & {
  /** What the server has printed to stderr. */
  errors(): string;
  stop(signal?: "SIGKILL"): Promise<unknown>;
};

/**
 * A process that serves one home after another, since loading Next.js and its pages takes longer than most tests.
 * Killing a server kills the process, and the next server gets a new one.
 */
export function createServerHost() {
  let child: ChildProcess | undefined;
  let errors = "";

  function start(): ChildProcess {
    const started = fork(path.join(HOST_BUNDLE_FOLDER, "host-process.js"), {
      cwd: ROOT,
      env: CLEAN_ENV,
      execArgv: [],
      stdio: ["ignore", "inherit", "pipe", "ipc"],
    });
    killOnExit(started);
    started.stderr!.on("data", (chunk) => (errors += chunk)).pipe(process.stderr);
    return started;
  }

  async function ask(request: HostRequest | "stop") {
    child ??= start();
    child.send(request);
    return (await once(child, "message"))[0];
  }

  async function stop(signal?: "SIGKILL") {
    if (!signal) return ask("stop");
    const killed = child!;
    child = undefined;
    killed.kill(signal);
    return once(killed, "exit");
  }

  return {
    async serve(request: HostRequest): Promise<HostedServer> {
      errors = "";
      return { ...createServerCallers(await ask(request)), errors: () => errors, stop };
    },
    end: () => child?.kill("SIGKILL"),
  };
}
