import { ensureBuilt } from "./setup/build.js";
import { ensureInstalled } from "./setup/install.js";

ensureInstalled();
await ensureBuilt();
// npm runs scripts in the project's folder, but a relative --vault path is relative to where the user typed the
// command.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import("./docket.cjs");
