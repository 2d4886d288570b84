import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createTempFolder, writeFiles } from "./folders";
import { runDocketCli } from "./server";

/**
 * A user of either system, with a scratch HOME. Their PATH holds only a stand-in for the service manager,
 * so the machine's own cannot be reached.
 */
export function createFakeOsUser(platform: "darwin" | "linux") {
  const { folder, remove } = createTempFolder();
  const HOME = writeFiles(path.join(folder, `Zoë's "50%h" & <$USER>`), {});
  const tools = writeFiles(path.join(folder, "tools"), {
    calls: "",
    "platform.cjs": `Object.defineProperty(process, "platform", { value: "${platform}" });`,
  });
  const file = (name: string) => path.join(tools, name);
  const program = file(platform === "darwin" ? "launchctl" : "systemctl");
  const standIn = [path.join(import.meta.dirname, "service-program.cjs"), tools];
  const command = [process.execPath, ...standIn]
    .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
    .join(" ");
  writeFileSync(program, `#!/bin/sh\nNODE_OPTIONS= exec ${command} "$@"\n`, { mode: 0o755 });

  const endJob = () => void spawnSync(process.execPath, [...standIn, "disable"]);
  onTestFinished(() => {
    endJob();
    remove();
  });
  const env = {
    HOME,
    PATH: tools,
    XDG_CONFIG_HOME: "",
    XDG_DATA_HOME: "",
    NODE_OPTIONS: `--require ${JSON.stringify(file("platform.cjs"))}`,
  };
  const service = (...args: string[]) => runDocketCli(["service", ...args], env);

  return {
    HOME,
    program,
    service,
    json: (...args: string[]) => JSON.parse(service(...args, "--json").stdout),
    /** What the manager was told to do. What it was only asked is left out. */
    orders: () =>
      readFileSync(file("calls"), "utf8")
        .split("\n")
        .filter((call) => call && !/^(print|--user show) /.test(call)),
    refuse: (verb: string) => writeFileSync(file("refused"), verb),
    jobIsRunning: () => existsSync(file("pid")),
    endJob,
  };
}
