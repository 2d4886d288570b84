import { spawnSync } from "node:child_process";

/**
 * Returns whether git tracks any file in the folder. A .gitignore rule has no effect on files that are already
 * tracked.
 */
export function isTrackedByGit(folder: string): boolean {
  const args = ["-C", folder, "-c", "core.fsmonitor=false", "ls-files", "--error-unmatch", "."];
  return spawnSync("git", args, { stdio: "ignore", timeout: 10_000 }).status === 0;
}
