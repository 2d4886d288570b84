import { ensureBuilt } from "./setup/build.js";
import { ensureBuildTools } from "./setup/install.js";

// npm runs this after `npm ci` and for `npx docket` too, and neither should build.
// It names a source only when it makes a package of this folder: for `npm pack`, or to install it elsewhere.
if (process.env.npm_package_resolved && process.env.npm_command !== "exec") {
  ensureBuildTools();
  await ensureBuilt();
}
