import { toAbsolutePath, resolveHomePaths, listHomeFolderWarnings } from "@/lib/runtime/home";
import { createFileLogger } from "@/lib/runtime/log";
import { describeErrorForLog, logConsoleErrors } from "@/lib/runtime/log-faults";
import { DOCKET_VERSION } from "@/lib/runtime/root";
import { type DocketServer, startServer } from "@/lib/runtime/server";
import { beginServiceStart } from "@/lib/runtime/service-start";
import { type CliOptions, EXIT_CODES, formatError, print, printToStderr } from "./output";

export interface ServeOptions extends CliOptions {
  port: number;
  open: boolean;
  vault?: string;
  service?: boolean;
}

/** Longer than requests get to finish, and shorter than a service manager waits. */
const SHUTDOWN_TIMEOUT_MS = 8000;

export async function runServe(dev: boolean, options: ServeOptions) {
  const { port, service = false } = options;
  const home = resolveHomePaths(options.home);
  const vault = options.vault === undefined ? undefined : toAbsolutePath(options.vault);
  const log = createFileLogger(home.logs);
  logConsoleErrors(log, { echo: !service });

  const attempt = service ? await beginServiceStart(home, port) : undefined;
  const starting = startServer({ home, vault, port, dev, log });
  // The signal handlers are installed before the server is up, so that a signal during start-up also stops it cleanly.
  closeOnSignal(async (signal) => {
    const server = await starting.catch(() => undefined);
    if (!server) return;
    log("info", "stopping", { signal });
    await server.close();
    log("info", "stopped");
  });

  let server: DocketServer;
  try {
    server = await starting;
  } catch (error) {
    log("error", "start_failed", describeErrorForLog(error));
    if (!attempt) throw error;
    await attempt.failed(formatError(error));
    process.exit(EXIT_CODES.failed);
  }
  const { url } = server;
  log("info", "started", { version: DOCKET_VERSION, node: process.version, pid: process.pid, url, service });
  if (service) {
    print(options, { url }, `Docket is running at ${url}`);
    return;
  }
  for (const warning of listHomeFolderWarnings(home)) printToStderr(`Warning: ${warning}`);
  if (!server.stopping.aborted) await printAndOpenSignInLink(server, home.folder, options);
}

/** Prints the server's URL and a one-use sign-in link, and opens the link in a browser unless --no-open was given. */
export async function printAndOpenSignInLink(
  { url, systemClient }: DocketServer,
  home: string,
  options: ServeOptions,
  more: string[] = [],
): Promise<void> {
  const link = await systemClient("createSignInLink", {});
  const lines = [
    `Docket is running at ${url}`,
    `Home:    ${home}`,
    `Sign in: ${link.url}`,
    "The link works once. `docket login` makes another.",
    ...more,
  ];
  print(options, { url, home, signInUrl: link.url }, lines.join("\n"));
  if (!options.open) return;
  const { default: open } = await import("open");
  await open(link.url).catch(() => printToStderr("No browser could be opened. Open the link above."));
}

export function closeOnSignal(close: (signal: string) => Promise<void>): void {
  const giveUp = (error: unknown) => {
    console.error(error);
    process.exit(EXIT_CODES.failed);
  };
  let closing = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      // npm forwards Ctrl-C to its child process, so the same signal can arrive twice.
      if (closing) return;
      closing = true;
      // Every acknowledged write is already on disk, so it is safe to force an exit if the shutdown hangs, for example
      // on a vault whose drive was disconnected.
      const late = Object.assign(new Error("Docket did not stop in time."), { code: "STOP_TIMED_OUT" });
      setTimeout(giveUp, SHUTDOWN_TIMEOUT_MS, late);
      close(signal).then(() => process.exit(EXIT_CODES.done), giveUp);
    });
  }
}
