import { absolute, homeAt, warningsAbout } from "@/lib/runtime/home";
import { openLog } from "@/lib/runtime/log";
import { describeFault, logFaults } from "@/lib/runtime/log-faults";
import { VERSION } from "@/lib/runtime/root";
import { type Server, startServer } from "@/lib/runtime/server";
import { beginAttempt } from "@/lib/runtime/service-start";
import { type CommonOptions, EXIT, inWords, print, warn } from "./output";

export interface ServeOptions extends CommonOptions {
  port: number;
  open: boolean;
  vault?: string;
  service?: boolean;
}

/** Longer than requests are given to finish, and shorter than a service manager waits. */
const LONGEST_STOP_MS = 8000;

export async function serve(dev: boolean, options: ServeOptions): Promise<void> {
  const { port, service = false } = options;
  const home = homeAt(options.home);
  const vault = options.vault === undefined ? undefined : absolute(options.vault);
  const log = openLog(home.logs);
  logFaults(log, { echo: !service });

  const attempt = service ? await beginAttempt(home, port) : undefined;
  const starting = startServer({ home, vault, port, dev, log });
  // Before it is up, so that a signal during the start is a clean stop too.
  closeOnSignal(async (signal) => {
    const server = await starting.catch(() => undefined);
    if (!server) return;
    log("info", "stopping", { signal });
    await server.close();
    log("info", "stopped");
  });

  let server: Server;
  try {
    server = await starting;
  } catch (error) {
    log("error", "start_failed", describeFault(error));
    if (!attempt) throw error;
    await attempt.failed(inWords(error));
    process.exit(EXIT.failed);
  }
  const { url } = server;
  log("info", "started", { version: VERSION, node: process.version, pid: process.pid, url, service });
  if (service) {
    print(options, { url }, `Docket is running at ${url}`);
    return;
  }
  for (const warning of warningsAbout(home)) warn(`Warning: ${warning}`);
  if (!server.stopping.aborted) await welcome(server, home.folder, options);
}

/** Says where Docket is, and opens it signed in. */
export async function welcome(
  { url, asDocket }: Server,
  home: string,
  options: ServeOptions,
  more: string[] = [],
): Promise<void> {
  const link = await asDocket("createSignInLink", {});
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
  await open(link.url).catch(() => warn("No browser could be opened. Open the link above."));
}

export function closeOnSignal(close: (signal: string) => Promise<void>): void {
  const giveUp = (error: unknown) => {
    console.error(error);
    process.exit(EXIT.failed);
  };
  let closing = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      // npm passes Ctrl-C on, so the same signal can arrive twice.
      if (closing) return;
      closing = true;
      // All that was acknowledged is on disk, so a stop that hangs, say on a vault's lost drive, can be cut short.
      const late = Object.assign(new Error("Docket did not stop in time."), { code: "STOP_TIMED_OUT" });
      setTimeout(giveUp, LONGEST_STOP_MS, late);
      close(signal).then(() => process.exit(EXIT.done), giveUp);
    });
  }
}
