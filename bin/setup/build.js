import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle } from "./bundle.js";
import { ROOT, run } from "./run.js";

const SOURCES = [
  "app",
  "components",
  "db",
  "lib",
  "public",
  "vault-adapter",
  "bin/setup",
  "next.config.js",
  "package-lock.json",
];
const DIST = path.join(ROOT, "dist");
const STAMP = path.join(DIST, "built-from");

export async function ensureBuilt() {
  const built = existsSync(STAMP) && existsSync(path.join(ROOT, ".next", "BUILD_ID"));
  if (!built || readFileSync(STAMP, "utf8") !== fingerprint()) await build();
}

export async function build() {
  console.error("Building Docket.");
  const sources = fingerprint();
  rmSync(DIST, { recursive: true, force: true });
  run("next", ["build"]);
  forgetBuildFolder();

  await bundle(DIST);
  writeFileSync(STAMP, sources);
}

/** Next.js notes where it was built. It runs without that, and a package should not tell. */
function forgetBuildFolder() {
  const file = path.join(ROOT, ".next", "required-server-files.json");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(JSON.stringify(ROOT), '"."'));
}

function fingerprint() {
  const hash = createHash("sha256");
  for (const file of SOURCES.flatMap(filesUnder))
    hash.update(file).update(readFileSync(path.join(ROOT, file)));
  return hash.digest("hex");
}

/** @type {(name: string) => string[]} */
function filesUnder(name) {
  const entry = path.join(ROOT, name);
  return statSync(entry).isDirectory()
    ? readdirSync(entry)
        .sort()
        .flatMap((child) => filesUnder(path.join(name, child)))
    : [name];
}
