import { hash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { nodeJob } from "@/lib/integrations/service/job";
import { launchd } from "@/lib/integrations/service/launchd";
import type { Manager } from "@/lib/integrations/service/manager";
import { systemd } from "@/lib/integrations/service/systemd";
import { type Home, homeAt, runningServer, warningsAbout } from "@/lib/runtime/home";
import { SCRIPT } from "@/lib/runtime/root";
import { outputFile, startFailure } from "@/lib/runtime/service-start";
import { type CommonOptions, EXIT, print, warn } from "./output";

type State =
  | { state: "not_installed" | "stopped" | "starting" }
  | { state: "running"; url: string; pid: number }
  | { state: "cannot_start"; reason: string };

const START_MS = 60_000;
const LOOK_MS = 200;

export async function install(options: CommonOptions & { port: number; print?: boolean }): Promise<void> {
  const { home, manager } = serviceOf(options);
  const { file } = manager;
  const args = [SCRIPT, "serve", "--service", "--port", String(options.port), "--home", home.folder];
  const text = manager.render(nodeJob(args, outputFile(home)));
  if (options.print) {
    print(options, { file, text }, text.trimEnd());
    return;
  }

  // Throws if the manager is not there, before anything is written.
  manager.pid();
  const isNew = !existsSync(file);
  mkdirSync(home.logs, { recursive: true, mode: 0o700 });
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o644 });
  try {
    await manager.start();
  } catch (error) {
    // Left there, it would start at the next login after all.
    if (isNew) await remove(manager).catch(() => rmSync(file, { force: true }));
    throw error;
  }

  for (const warning of warningsAbout(home)) warn(`Warning: ${warning}`);
  let now = stateOf(home, manager);
  for (let waited = 0; waited < START_MS && !("url" in now || "reason" in now); waited += LOOK_MS) {
    await sleep(LOOK_MS);
    now = stateOf(home, manager);
  }
  const isUp = now.state === "running";
  report(options, home, manager, now, isUp ? ["`docket login` makes a sign-in link.", manager.advice] : []);
  if (!isUp) process.exitCode = EXIT.failed;
}

export function status(options: CommonOptions): void {
  const { home, manager } = serviceOf(options);
  report(options, home, manager, stateOf(home, manager));
}

export async function uninstall(options: CommonOptions): Promise<void> {
  const { home, manager } = serviceOf(options);
  const removed = existsSync(manager.file);
  if (removed) await remove(manager);
  print(
    options,
    { removed, file: manager.file, home: home.folder },
    removed
      ? `The service is stopped and removed. Your data is still in ${home.folder}.`
      : `No service is installed for the home ${home.folder}.`,
  );
}

/** Each home has a service of its own, so that trying out another never replaces the one in daily use. */
function serviceOf(options: CommonOptions): { home: Home; manager: Manager } {
  const home = homeAt(options.home);
  const isUsual = home.folder === homeAt(undefined).folder;
  const name = isUsual ? "docket" : `docket-${hash("sha256", home.folder).slice(0, 8)}`;
  return { home, manager: process.platform === "darwin" ? launchd(name) : systemd(name) };
}

async function remove(manager: Manager): Promise<void> {
  await manager.stop();
  rmSync(manager.file);
  manager.forget();
}

function stateOf(home: Home, manager: Manager): State {
  if (!existsSync(manager.file)) return { state: "not_installed" };
  const pid = manager.pid();
  if (pid === undefined) return { state: "stopped" };
  // A server that was started by hand on this home is not the service.
  const server = runningServer(home);
  if (server?.pid === pid) return { state: "running", url: server.url, pid };
  const reason = startFailure(home, pid);
  return reason ? { state: "cannot_start", reason } : { state: "starting" };
}

function report(
  options: CommonOptions,
  home: Home,
  { file }: Manager,
  now: State,
  more: string[] = [],
): void {
  const files = now.state === "not_installed" ? [] : [`Logs: ${home.logs}`, `File: ${file}`];
  const words = [headline(now), `Home: ${home.folder}`, ...files, ...more].join("\n");
  print(options, { ...now, home: home.folder, logs: home.logs, file }, words);
}

function headline(now: State): string {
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
