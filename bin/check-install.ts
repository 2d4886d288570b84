import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { checkPackageContents } from "./install-check/contents";
import { INSTALL_METHODS } from "./install-check/install";
import { runSmokeTest } from "./install-check/smoke-test";

// Installs Docket into a temporary npm prefix, as a user would, and runs a smoke test against that install.

const asked = process.argv.slice(2);
if (asked.some((name) => !(name in INSTALL_METHODS))) {
  console.error("Usage: npm run check-install -- [tarball] [git]");
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "docket-install-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

for (const [name, installIn] of Object.entries(INSTALL_METHODS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n== Install: ${name}`);
  const folder = path.join(scratch, name);
  mkdirSync(folder);
  const { installed, command } = installIn(folder);
  checkPackageContents(installed);
  await runSmokeTest(command, folder);
}
