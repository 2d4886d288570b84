import { ensureBuilt } from "./setup/build.js";
import { ensureBuildTools } from "./setup/install.js";

// npm also runs this script after `npm ci` and for `npx docket`, and neither should start a build. npm sets
// npm_package_resolved only when it packs this folder: for `npm pack`, or to install it elsewhere.
if (process.env.npm_package_resolved && process.env.npm_command !== "exec") {
  ensureBuildTools();
  await ensureBuilt();
}
