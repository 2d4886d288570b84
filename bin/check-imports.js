import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { PROJECT_ROOT, runOrExit } from "./setup/run.js";

// dependency-cruiser reads sources through TypeScript's JavaScript API, which version 7 does not have. It does not
// declare TypeScript as a dependency, so npm cannot give it a version of its own, and this link does that instead.
const link = path.join(PROJECT_ROOT, "node_modules", "dependency-cruiser", "node_modules", "typescript");
mkdirSync(path.dirname(link), { recursive: true });
rmSync(link, { force: true });
symlinkSync("../../typescript-6", link);

runOrExit("depcruise", ["app", "components", "db", "lib", "vault-adapter"], { stdout: "inherit" });
