import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { PROJECT_ROOT, runOrExit } from "./run.js";

export function ensureInstalled() {
  if (!matchesLockfile()) {
    console.error("Installing dependencies. This can take a few minutes, once.");
    runOrExit("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
  // The SQLite driver is compiled for one version of Node, and stops loading when Node is upgraded.
  if (
    spawnSync(process.execPath, ["-e", "new (require('better-sqlite3'))(':memory:')"], { cwd: PROJECT_ROOT })
      .status !== 0
  ) {
    console.error("Building the SQLite driver for this version of Node.");
    runOrExit("npm", ["rebuild", "better-sqlite3"]);
  }
}

/**
 * Installs the dependencies without running their install scripts. That is enough, since a build loads no native
 * module.
 */
export function ensureBuildTools() {
  if (matchesLockfile()) return;
  // npm passes its flags to child processes as environment variables, and these ones would change what `npm ci` does.
  for (const name of ["global", "location", "prefix", "dry_run", "allow_scripts"])
    Reflect.deleteProperty(process.env, `npm_config_${name}`);
  runOrExit("npm", [
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
  ]);
}

function matchesLockfile() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([folder, { version, optional }]) =>
      folder === "" || optional === true || installed[folder]?.version === version,
  );
}

/** @param {string} lockfile */
function packagesIn(lockfile) {
  const file = path.join(PROJECT_ROOT, lockfile);
  /** @type {unknown} */
  const lock = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { packages: {} };
  return /** @type {{packages: Record<string, {version: string, optional?: boolean}>}} */ (lock).packages;
}
