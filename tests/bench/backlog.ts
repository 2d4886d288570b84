import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listenOnLoopback } from "@/lib/runtime/listen";
import { writeFiles } from "../support/folders";
import { killOnExit } from "../support/server";
import { send } from "./measure";

export const BACKLOG_VERSION = "1.52.0";

const PRIORITIES: Record<string, string> = { P0: "high", P1: "high", P2: "medium", P3: "low" };

/** In the form that its own `task create` writes. */
function fileOf({ number, title, status, priority, domain, updatedAt }: any): [string, string] {
  const column = ["accepted", "closed"].includes(status)
    ? "Done"
    : status === "ready"
      ? "To Do"
      : "In Progress";
  const properties = [
    `id: TASK-${number}`,
    `title: ${title}`,
    `status: ${column}`,
    "assignee: []",
    `created_date: '${updatedAt.slice(0, 16).replace("T", " ")}'`,
    `labels:\n  - ${domain}`,
    "dependencies: []",
    `priority: ${PRIORITIES[priority]}`,
    `ordinal: ${number * 1000}`,
  ];
  return [`task-${number} - ${title.replaceAll(" ", "-")}.md`, `---\n${properties.join("\n")}\n---\n`];
}

/** Installs Backlog.md in the folder, gives it the tasks, and starts its board on loopback. It is spared git. */
export async function startBacklog(folder: string, tasks: any[]) {
  const cwd = writeFiles(folder, { "package.json": "{}" });
  execFileSync("npm", ["install", "--ignore-scripts", `backlog.md@${BACKLOG_VERSION}`], {
    cwd,
    stdio: "pipe",
  });
  const program = path.join(cwd, "node_modules", `backlog.md-${process.platform}-${process.arch}`, "backlog");
  const init = ["init", "Bench", "--defaults", "--no-git", "--integration-mode", "none"];
  execFileSync(program, init, { cwd, stdio: "pipe" });
  writeFiles(path.join(cwd, "backlog", "tasks"), Object.fromEntries(tasks.map(fileOf)));

  const { port, close } = await listenOnLoopback(0, () => undefined);
  await close();
  const child = spawn(program, ["browser", "--no-open", "--port", String(port)], { cwd, stdio: "ignore" });
  killOnExit(child);
  const url = `http://127.0.0.1:${port}`;
  while (!(await send(`${url}/api/task/TASK-1`, "GET", {}).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error("Backlog.md did not start.");
    await sleep(500);
  }
  return { url, stop: () => (child.kill(), once(child, "exit")) };
}
