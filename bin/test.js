import { existsSync, statfsSync } from "node:fs";
import { ensureBrowser } from "./setup/browser.js";
import { ensureBuilt } from "./setup/build.js";
import { ensureInstalled } from "./setup/install.js";
import { runOrExit } from "./setup/run.js";

/** @type {(name: string, command: string, ...args: string[]) => void} */
function runStep(name, command, ...args) {
  console.log(`\n== ${name}`);
  runOrExit(command, args, { stdout: "inherit" });
}

// The tests make thousands of ledgers, and syncing them to a disk takes a large part of their time.
const MEMORY_FOLDER = "/dev/shm";
const NEEDED_BYTES = 4e9;
if (existsSync(MEMORY_FOLDER)) {
  const { bavail, bsize } = statfsSync(MEMORY_FOLDER);
  if (bavail * bsize > NEEDED_BYTES) process.env.TMPDIR ??= MEMORY_FOLDER;
}

const isQuick = process.argv.includes("--quick");
ensureInstalled();
// The build checks types too, so after one the next step has little left to do.
if (!isQuick) await ensureBuilt();
runStep("Types", "npm", "run", "--silent", "types");
runStep("Lint", "npm", "run", "--silent", "lint");

if (isQuick) {
  runStep("Vitest", "vitest", "run", "--project", "quick*");
} else {
  runStep("Formatting", "prettier", "--experimental-cli", "--check", ".");
  runStep("Import rules", "npm", "run", "--silent", "imports");
  process.env.DOCKET_BROWSER = await ensureBrowser();
  runStep("Vitest", "vitest", "run");
  runStep("Playwright", "playwright", "test");
}
