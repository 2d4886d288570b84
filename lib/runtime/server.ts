import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { ApiClient } from "@/lib/client/client";
import type { Instant } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { guardHttpRequest } from "@/lib/http/guard";
import { createRuntime } from "./create-runtime";
import { writePrivateFile } from "./files";
import { checkVaultPath } from "./folders";
import { setGlobalRuntime } from "./handle";
import type { HomePaths } from "./home";
import { listenOnLoopback } from "./listen";
import type { Logger } from "./log";
import { createRequestLogger } from "./log-requests";
import { PACKAGE_ROOT } from "./root";

interface ServerOptions {
  home: HomePaths;
  port: number;
  vault?: string;
  dev?: boolean;
  clock?: () => Instant;
  /** The log for slow and failed requests. */
  log?: Logger;
}

export interface DocketServer {
  url: string;
  /** Calls an operation from inside the process as the system actor, without a credential. */
  systemClient: ApiClient;
  stopping: AbortSignal;
  close(): Promise<void>;
}

/**
 * Starts Docket's HTTP server on loopback, with Next.js inside it. Next.js's own server is not used, because it
 * listens on every interface and trusts any Host header.
 */
export async function startServer({
  home,
  port,
  vault,
  dev = false,
  clock,
  log,
}: ServerOptions): Promise<DocketServer> {
  // Check the vault before creating the home folder, so that a home folder is never created inside the vault.
  const vaultPath = vault === undefined ? undefined : unwrapOrThrow(checkVaultPath(home, vault));
  let url = "";
  const runtime = createRuntime({ home, origin: () => url, clock, ownProcesses: !dev });
  const systemClient: ApiClient = async (name, input) =>
    unwrapOrThrow(await runtime.execute({ name, credential: "system", readInput: () => input }));
  try {
    if (vaultPath) await systemClient("updateSettings", { vaultPath });
    setGlobalRuntime(runtime);

    const logRequest = log && createRequestLogger(log);
    // Hold requests until startup is complete, so that any response means that CLI commands can find the server too.
    let markStarted = (): void => undefined;
    const started = new Promise<void>((resolve) => (markStarted = resolve));
    const listening = await listenOnLoopback(port, (request, response) => {
      logRequest?.(request, response);
      const answering = guardHttpRequest(request, response, dev).then(async (isAllowed) => {
        if (!isAllowed) return;
        await started;
        await handleWithNext(request, response);
      });
      answering.catch((error: unknown) => {
        console.error(error);
        response.destroy();
      });
    });
    url = `http://localhost:${listening.port}`;
    const handleWithNext = await prepareNext(listening.port, dev).catch(async (error: unknown) => {
      await listening.close();
      throw error;
    });
    writePrivateFile(home.server, JSON.stringify({ url, pid: process.pid }));

    runtime.startBackgroundJobs();
    markStarted();
    const close = async () => {
      rmSync(home.server, { force: true });
      runtime.stop();
      await listening.close();
      await runtime.close();
    };
    return { url, systemClient, stopping: runtime.stopping, close };
  } catch (error) {
    await runtime.close();
    throw error;
  }
}

async function prepareNext(port: number, dev: boolean) {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next.js takes over upgrade requests for hot reloading, and in production leaves them hanging. Give it an unused
  // server.
  const idle = dev ? {} : { httpServer: createServer() };
  const app = next({ dir: PACKAGE_ROOT, dev, hostname: "localhost", port, quiet: !dev, ...idle });
  // Silence Next.js while it starts. It prints to stdout, which must hold only JSON when `--json` is given.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
