import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

function findPackageRoot(folder: string): string {
  return existsSync(path.join(folder, "package.json")) ? folder : findPackageRoot(path.dirname(folder));
}

/** The folder in which Docket is installed, whether it runs from source or from the bundle. */
export const PACKAGE_ROOT = findPackageRoot(import.meta.dirname);

export const DOCKET_VERSION = (
  JSON.parse(readFileSync(path.join(PACKAGE_ROOT, "package.json"), "utf8")) as { version: string }
).version;

/** The path of the script that runs the `docket` command. */
export const CLI_SCRIPT_PATH = path.join(PACKAGE_ROOT, "bin", "docket.cjs");
