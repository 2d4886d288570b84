import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { checkContents } from "./install-check/contents";
import { INSTALLS } from "./install-check/install";
import { doMainJob } from "./install-check/main-job";

// Installs Docket as its owner would, in a temporary prefix, and works a task from there.

const asked = process.argv.slice(2);
if (asked.some((name) => !(name in INSTALLS))) {
  console.error("Usage: npm run check-install -- [tarball] [git]");
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "docket-install-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

for (const [name, installIn] of Object.entries(INSTALLS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n== Install: ${name}`);
  const folder = path.join(scratch, name);
  mkdirSync(folder);
  const { installed, command } = installIn(folder);
  checkContents(installed);
  await doMainJob(command, folder);
}
