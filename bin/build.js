import { buildProject, ensureBuilt } from "./setup/build.js";
import { ensureInstalled } from "./setup/install.js";

ensureInstalled();
await (process.argv.includes("--if-stale") ? ensureBuilt() : buildProject());
