import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { PACKAGE_ROOT } from "@/lib/runtime/root";

const UNWANTED_FILES = /^(tests|e2e|lib|\.next\/(cache|dev))\/|\.(ts|tsx|map|tsbuildinfo)$/;

/** Asserts that the installed package holds only runtime files, and that none contains a path of the build machine. */
export function checkPackageContents(installed: string): void {
  assert(lstatSync(installed).isDirectory(), "npm left a link in place of the package.");
  const files = readdirSync(installed, { recursive: true, encoding: "utf8" }).filter(
    (name) => !name.startsWith("node_modules/") && lstatSync(path.join(installed, name)).isFile(),
  );
  assert.deepEqual(
    files.filter((name) => name !== "next.config.ts" && UNWANTED_FILES.test(name)),
    [],
  );

  // npm builds a package from a git URL inside its cache folder, `_cacache`. The leading quote keeps a short project
  // path, such as /app, from matching a module's name.
  const places = [
    `"${PACKAGE_ROOT}"`,
    `"${PACKAGE_ROOT}/`,
    `"${homedir()}/`,
    `file://${PACKAGE_ROOT}/`,
    "_cacache",
  ];
  const telling = files.filter((name) => {
    const bytes = readFileSync(path.join(installed, name));
    return places.some((place) => bytes.includes(place));
  });
  assert.deepEqual(telling, []);
  console.log(`ok  ${files.length} files, with no sources, tests, caches or local paths`);
}
