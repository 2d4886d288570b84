import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { ServiceJob } from "./manager";

const STANDARD_PATH_FOLDERS = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/usr/bin",
  "/bin",
  "/usr/sbin",
  "/sbin",
];
const CONTROL_CHARACTER = /\p{Cc}/u;

/**
 * Describes a service that runs a script with the current Node. Only PATH is kept from the environment, since other
 * variables can hold credentials.
 */
export function createNodeServiceJob(
  args: string[],
  outputFile: string,
  node = process.execPath,
  PATH = process.env.PATH,
): ServiceJob {
  const command: ServiceJob["command"] = [stableNodePath(node), ...args];
  const unwritable = [...command, outputFile].find((word) => CONTROL_CHARACTER.test(word));
  if (unwritable)
    throw new Error(
      `A service cannot use ${JSON.stringify(unwritable)}, which has a control character in it.`,
    );

  // Leave out the node_modules folders that `npx` and `npm run` add to PATH.
  const own = (PATH ?? "")
    .split(path.delimiter)
    .filter(
      (folder) =>
        path.isAbsolute(folder) && !folder.includes("/node_modules/") && !CONTROL_CHARACTER.test(folder),
    );
  const folders = new Set([...own, path.dirname(command[0]), ...STANDARD_PATH_FOLDERS]);
  return { command, searchPath: [...folders].join(path.delimiter), outputFile };
}

/**
 * Returns a path to Node that survives upgrades. Homebrew deletes the old version's folder, but keeps a link to the
 * current one.
 */
function stableNodePath(node: string): string {
  const link = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(link) && realpathSync(link) === node ? link : node;
}
