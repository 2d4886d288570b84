import { spawnSync } from "node:child_process";
import path from "node:path";

export const PROJECT_ROOT = path.resolve(import.meta.dirname, "..", "..");

/**
 * Runs a command and returns whether it succeeded. By default its output goes to stderr, to keep stdout clean for
 * `--json`.
 * @param {string} command
 * @param {string[]} args
 * @param {{stdout?: "inherit"}} [options]
 */
export function commandSucceeds(command, args, options = {}) {
  return (
    spawnSync(command, args, { ...inProject(), stdio: ["inherit", options.stdout ?? 2, "inherit"] })
      .status === 0
  );
}

/** @type {(...step: Parameters<typeof commandSucceeds>) => void} */
export function runOrExit(command, args, options) {
  if (commandSucceeds(command, args, options)) return;
  console.error(`\n\`${[command, ...args].join(" ")}\` failed.`);
  process.exit(1);
}

/** The options with which a child process starts in the project's folder and finds its tools. */
export function inProject() {
  const PATH = [path.join(PROJECT_ROOT, "node_modules", ".bin"), process.env.PATH].join(path.delimiter);
  return { cwd: PROJECT_ROOT, env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: "1" } };
}
