import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { checkContents } from "./install-check/contents";
import { install, SOURCES } from "./install-check/install";
import { doMainJob } from "./install-check/main-job";

// Installs Docket as its owner would, in a temporary prefix, and works a task from there.

const asked = process.argv.slice(2);
if (asked.some((name) => !(name in SOURCES))) {
  console.error("Usage: npm run check-install -- [tarball] [git]");
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "docket-install-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n== Install: ${name}`);
  const folder = path.join(scratch, name);
  mkdirSync(folder);
  const prefix = path.join(folder, "prefix");
  install(sourceIn(folder), prefix);
  checkContents(path.join(prefix, "lib", "node_modules", "docket"));
  await doMainJob(path.join(prefix, "bin", "docket"), folder);
}
