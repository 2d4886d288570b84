import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statfsSync } from "node:fs";
import { ensureBrowser } from "./setup/browser.js";
import { ensureInstalled } from "./setup/install.js";
import { inProject } from "./setup/run.js";

/**
 * Runs shell commands side by side, and exits once all have ended if any of them failed.
 * @param {Record<string, string>} steps The commands, by name.
 */
async function runSteps(steps) {
  console.log(`\n== ${Object.keys(steps).join(", ")}`);
  const outcomes = await Promise.all(
    Object.entries(steps).map(async ([name, command]) => {
      const child = spawn(command, { ...inProject(), shell: true, stdio: "inherit" });
      await once(child, "exit");
      return child.exitCode === 0 ? [] : [`${name} failed: \`${command}\`.`];
    }),
  );
  const failures = outcomes.flat();
  if (failures.length === 0) return;
  console.error(`\n${failures.join("\n")}`);
  process.exit(1);
}

// The tests make thousands of ledgers, and syncing them to a disk takes a large part of their time.
const MEMORY_FOLDER = "/dev/shm";
const NEEDED_BYTES = 4e9;
if (existsSync(MEMORY_FOLDER)) {
  const { bavail, bsize } = statfsSync(MEMORY_FOLDER);
  if (bavail * bsize > NEEDED_BYTES) process.env.TMPDIR ??= MEMORY_FOLDER;
}

const TYPES_AND_LINT = {
  Types: "npm run --silent types",
  // Each thread of the type-aware linter works out the same types again, and Vitest has a use for the other cores.
  Lint: "GOMAXPROCS=1 npm run --silent lint",
};

ensureInstalled();
if (process.argv.includes("--quick")) {
  await runSteps({ ...TYPES_AND_LINT, Vitest: 'vitest run --project "quick*"' });
} else {
  await runSteps({
    Build: "node bin/build.js --if-stale",
    "Import rules": "npm run --silent imports",
  });
  process.env.DOCKET_BROWSER = await ensureBrowser();
  // A build checks types too, so after one the first of these has little left to do.
  await runSteps({ ...TYPES_AND_LINT, Vitest: "vitest run" });
  await runSteps({ Playwright: "playwright test" });
}
