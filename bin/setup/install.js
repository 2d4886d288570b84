import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT, run } from "./run.js";

export function ensureInstalled() {
  if (!matchesLockfile()) {
    console.error("Installing dependencies. This can take a few minutes, once.");
    run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
  // The driver is compiled for one version of Node, and stops loading when Node is upgraded.
  if (
    spawnSync(process.execPath, ["-e", "new (require('better-sqlite3'))(':memory:')"], { cwd: ROOT })
      .status !== 0
  ) {
    console.error("Building the SQLite driver for this version of Node.");
    run("npm", ["rebuild", "better-sqlite3"]);
  }
}

/** Enough to build with: nothing is compiled, since building loads no native module. */
export function ensureBuildTools() {
  if (matchesLockfile()) return;
  // npm hands its own flags down, and these would turn this install into another.
  for (const name of ["global", "location", "prefix", "dry_run", "allow_scripts"])
    Reflect.deleteProperty(process.env, `npm_config_${name}`);
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]);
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
  const file = path.join(ROOT, lockfile);
  /** @type {unknown} */
  const lock = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { packages: {} };
  return /** @type {{packages: Record<string, {version: string, optional?: boolean}>}} */ (lock).packages;
}
