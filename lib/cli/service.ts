import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createNodeServiceJob } from "@/lib/integrations/service/job";
import { createLaunchdManager } from "@/lib/integrations/service/launchd";
import type { ServiceManager } from "@/lib/integrations/service/manager";
import { createSystemdManager } from "@/lib/integrations/service/systemd";
import {
  type HomePaths,
  resolveHomePaths,
  findRunningServer,
  listHomeFolderWarnings,
} from "@/lib/runtime/home";
import { CLI_SCRIPT_PATH } from "@/lib/runtime/root";
import { serviceOutputFile, readServiceStartFailure } from "@/lib/runtime/service-start";
import { type CliOptions, EXIT_CODES, print, printToStderr } from "./output";
import { DEFAULT_PORT } from "./connect";

type ServiceState =
  | { state: "not_installed" | "stopped" | "starting" }
  | { state: "running"; url: string; pid: number }
  | { state: "cannot_start"; reason: string };

const START_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 200;

export async function runServiceInstall(options: CliOptions & { port?: number; print?: boolean }) {
  const { home, manager } = resolveService(options);
  const { file } = manager;
  // Agents are configured with the port number, so installing the service again keeps the existing port.
  const port = options.port ?? readInstalledPort(file) ?? DEFAULT_PORT;
  const args = [CLI_SCRIPT_PATH, "serve", "--service", "--port", String(port), "--home", home.folder];
  const text = manager.render(createNodeServiceJob(args, serviceOutputFile(home)));
  if (options.print) {
    print(options, { file, text }, text.trimEnd());
    return;
  }

  // This call throws if the service manager is missing, so that the install fails before any file is written.
  manager.pid();
  const isNew = !existsSync(file);
  mkdirSync(home.logs, { recursive: true, mode: 0o700 });
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o644 });
  try {
    await manager.start();
  } catch (error) {
    // Remove a new service that failed to start. Otherwise it would still start at the next login.
    if (isNew) await removeService(manager).catch(() => rmSync(file, { force: true }));
    throw error;
  }

  for (const warning of listHomeFolderWarnings(home)) printToStderr(`Warning: ${warning}`);
  const deadline = performance.now() + START_TIMEOUT_MS;
  let now = getServiceState(home, manager);
  while (!("url" in now || "reason" in now) && performance.now() < deadline) {
    await sleep(POLL_INTERVAL_MS);
    now = getServiceState(home, manager);
  }
  const isUp = now.state === "running";
  const advice = isUp ? ["`docket login` makes a sign-in link.", manager.advice] : [];
  printServiceState(options, home, manager, now, advice);
  if (!isUp) process.exitCode = EXIT_CODES.failed;
}

function readInstalledPort(serviceFile: string): string | undefined {
  return existsSync(serviceFile)
    ? /--service\D+--port\D+(\d+)/.exec(readFileSync(serviceFile, "utf8"))?.[1]
    : undefined;
}

export function runServiceStatus(options: CliOptions): void {
  const { home, manager } = resolveService(options);
  printServiceState(options, home, manager, getServiceState(home, manager));
}

export async function runServiceUninstall(options: CliOptions) {
  const { home, manager } = resolveService(options);
  const removed = existsSync(manager.file);
  if (removed) await removeService(manager);
  print(
    options,
    { removed, file: manager.file, home: home.folder },
    removed
      ? `The service is stopped and removed. Your data is still in ${home.folder}.`
      : `No service is installed for the home ${home.folder}.`,
  );
}

/**
 * Returns the home folder and its service manager. Each home gets its own service name, so that trying out another
 * home never replaces the service in daily use.
 */
function resolveService(options: CliOptions) {
  const home = resolveHomePaths(options.home);
  const isUsual = home.folder === resolveHomePaths(undefined).folder;
  const name = isUsual ? "docket" : `docket-${hash("sha256", home.folder).slice(0, 8)}`;
  return {
    home,
    manager: process.platform === "darwin" ? createLaunchdManager(name) : createSystemdManager(name),
  };
}

async function removeService(manager: ServiceManager): Promise<void> {
  await manager.stop();
  rmSync(manager.file);
  manager.reloadAfterRemoval();
}

function getServiceState(home: HomePaths, manager: ServiceManager): ServiceState {
  if (!existsSync(manager.file)) return { state: "not_installed" };
  const pid = manager.pid();
  if (pid === undefined) return { state: "stopped" };
  // The process ids are compared because a server that was started by hand on this home is not the service.
  const server = findRunningServer(home);
  if (server?.pid === pid) return { state: "running", url: server.url, pid };
  const reason = readServiceStartFailure(home, pid);
  return reason ? { state: "cannot_start", reason } : { state: "starting" };
}

function printServiceState(
  options: CliOptions,
  home: HomePaths,
  { file }: ServiceManager,
  now: ServiceState,
  more: string[] = [],
): void {
  const files = now.state === "not_installed" ? [] : [`Logs: ${home.logs}`, `File: ${file}`];
  const words = [formatServiceState(now), `Home: ${home.folder}`, ...files, ...more].join("\n");
  print(options, { ...now, home: home.folder, logs: home.logs, file }, words);
}

function formatServiceState(now: ServiceState): string {
  switch (now.state) {
    case "not_installed":
      return "No service is installed for this home. `docket service install` adds one.";
    case "stopped":
      return "The service is installed but not running. See the logs; `docket service install` starts it again.";
    case "starting":
      return "The service is still starting.";
    case "running":
      return `Docket is running as a service at ${now.url}`;
    case "cannot_start":
      return `The service is installed but cannot start. ${now.reason}\nIt tries again by itself once that is mended.`;
  }
}
