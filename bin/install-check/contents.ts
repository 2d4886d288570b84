import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { ROOT } from "@/lib/runtime/root";

const UNWANTED = /^(tests|e2e|lib|\.next\/(cache|dev))\/|\.(ts|tsx|map|tsbuildinfo)$/;

/** The package holds only what runs, and does not tell where it was built. */
export function checkContents(installed: string): void {
  assert(lstatSync(installed).isDirectory(), "npm left a link in place of the package.");
  const files = readdirSync(installed, { recursive: true, encoding: "utf8" }).filter(
    (name) => !name.startsWith("node_modules/") && lstatSync(path.join(installed, name)).isFile(),
  );
  assert.deepEqual(
    files.filter((name) => UNWANTED.test(name)),
    [],
  );

  // npm builds a git URL in its cache. The quote keeps a short folder such as /app from matching a module's name.
  const places = [`"${ROOT}"`, `"${ROOT}/`, `"${homedir()}/`, `file://${ROOT}/`, "_cacache"];
  const telling = files.filter((name) => {
    const bytes = readFileSync(path.join(installed, name));
    return places.some((place) => bytes.includes(place));
  });
  assert.deepEqual(telling, []);
  console.log(`ok  ${files.length} files, with no sources, tests, caches or local paths`);
}
