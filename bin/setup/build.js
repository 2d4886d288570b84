import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundleCli } from "./bundle.js";
import { PROJECT_ROOT, runOrExit } from "./run.js";

const SOURCES = [
  "app",
  "components",
  "db",
  "lib",
  "public",
  "vault-adapter",
  "bin/setup",
  "next.config.ts",
  "package-lock.json",
];
const DIST = path.join(PROJECT_ROOT, "dist");
const BUILD_STAMP_FILE = path.join(DIST, "built-from");

export async function ensureBuilt() {
  const built = existsSync(BUILD_STAMP_FILE) && existsSync(path.join(PROJECT_ROOT, ".next", "BUILD_ID"));
  if (!built || readFileSync(BUILD_STAMP_FILE, "utf8") !== hashSources()) await buildProject();
}

export async function buildProject() {
  console.error("Building Docket.");
  const sources = hashSources();
  rmSync(DIST, { recursive: true, force: true });
  runOrExit("next", ["build"]);
  removeBuildPath();

  await bundleCli(DIST);
  writeFileSync(BUILD_STAMP_FILE, sources);
}

/**
 * Removes the absolute project path that Next.js records in its build. It is not needed, and a package should not leak
 * it.
 */
function removeBuildPath() {
  const file = path.join(PROJECT_ROOT, ".next", "required-server-files.json");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(JSON.stringify(PROJECT_ROOT), '"."'));
}

function hashSources() {
  const hash = createHash("sha256");
  for (const file of SOURCES.flatMap(filesUnder))
    hash.update(file).update(readFileSync(path.join(PROJECT_ROOT, file)));
  return hash.digest("hex");
}

/** @type {(name: string) => string[]} */
function filesUnder(name) {
  const entry = path.join(PROJECT_ROOT, name);
  return statSync(entry).isDirectory()
    ? readdirSync(entry)
        .sort()
        .flatMap((child) => filesUnder(path.join(name, child)))
    : [name];
}
