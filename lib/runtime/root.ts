import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

function rootAbove(folder: string): string {
  return existsSync(path.join(folder, "package.json")) ? folder : rootAbove(path.dirname(folder));
}

/** Where Docket is installed, whether this runs from source or from the bundle. */
export const ROOT = rootAbove(import.meta.dirname);

export const VERSION = (
  JSON.parse(readFileSync(path.join(ROOT, "package.json"), "utf8")) as { version: string }
).version;

/** What starts `docket`. */
export const SCRIPT = path.join(ROOT, "bin", "docket.cjs");
