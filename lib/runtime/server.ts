import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import type { Client } from "@/lib/client/client";
import type { Instant } from "@/lib/domain/agenda/time";
import { must } from "@/lib/domain/decision";
import { guard, isForRoute } from "@/lib/http/guard";
import { handleRoute } from "@/lib/http/routes";
import { createRuntime } from "./create-runtime";
import { writePrivate } from "./files";
import { checkVault } from "./folders";
import { provideRuntime } from "./handle";
import type { Home } from "./home";
import { listenOnLoopback } from "./listen";
import type { Log } from "./log";
import { logRequests } from "./log-requests";
import { ROOT } from "./root";

export interface ServerOptions {
  home: Home;
  port: number;
  vault?: string | undefined;
  dev?: boolean;
  clock?: () => Instant;
  /** Where slow and failed requests are noted. */
  log?: Log;
}

export interface Server {
  url: string;
  /** Calls an operation from inside the process, with no credential. */
  asDocket: Client;
  stopping: AbortSignal;
  close(): Promise<void>;
}

/** Next.js runs inside a server of ours, because its own listens on every interface and trusts any Host. */
export async function startServer({
  home,
  port,
  vault,
  dev = false,
  clock,
  log,
}: ServerOptions): Promise<Server> {
  // Left alone, V8 lets garbage grow to four times what is in use before it collects any.
  setFlagsFromString("--heap-growing-percent=30");
  // Before the home is made, or a refused one would already be in the vault.
  const vaultPath = vault === undefined ? undefined : must(checkVault(home, vault));
  let url = "";
  const runtime = createRuntime({
    home,
    origin: () => url,
    ...(clock && { clock }),
    ownProcesses: !dev,
  });
  const asDocket: Client = async (name, input) =>
    must(await runtime.execute({ name, credential: "system", readInput: () => input }));
  try {
    if (vaultPath) await asDocket("updateSettings", { vaultPath });
    provideRuntime(runtime);

    const noteRequest = log && logRequests(log);
    const listening = await listenOnLoopback(port, (request, response) => {
      noteRequest?.(request, response);
      if (!guard(request, response, dev)) return;
      // Routes need nothing of Next.js, which would double what each one costs.
      const answering = isForRoute(request)
        ? handleRoute(request, response)
        : next.then((handle) => handle(request, response));
      answering.catch((error: unknown) => {
        console.error(error);
        response.destroy();
      });
    });
    url = `http://localhost:${listening.port}`;
    const next = prepareNext(listening.port, dev);
    await next.catch(async (error: unknown) => {
      await listening.close();
      throw error;
    });
    writePrivate(home.server, JSON.stringify({ url, pid: process.pid }));

    runtime.keepWatch();
    const close = async () => {
      rmSync(home.server, { force: true });
      runtime.stop();
      await listening.close();
      await runtime.close();
    };
    return { url, asDocket, stopping: runtime.stopping, close };
  } catch (error) {
    await runtime.close();
    throw error;
  }
}

async function prepareNext(port: number, dev: boolean) {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next.js takes over a server's upgrade requests for hot reloading, and otherwise leaves them open and unanswered.
  const idle = dev ? {} : { httpServer: createServer() };
  const app = next({ dir: ROOT, dev, hostname: "localhost", port, quiet: !dev, ...idle });
  // Next.js reports loading its configuration on stdout, which `--json` has to itself.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
