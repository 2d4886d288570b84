import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Job } from "./manager";

const USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
const CONTROL = /\p{Cc}/u;

/** Runs a script with this Node. Of the shell's variables it keeps only PATH, since others can hold credentials. */
export function nodeJob(
  args: string[],
  output: string,
  node = process.execPath,
  PATH = process.env.PATH,
): Job {
  const command: Job["command"] = [lasting(node), ...args];
  const unwritable = [...command, output].find((word) => CONTROL.test(word));
  if (unwritable)
    throw new Error(
      `A service cannot use ${JSON.stringify(unwritable)}, which has a control character in it.`,
    );

  // `npx` and `npm run` put folders of their own in front.
  const own = (PATH ?? "")
    .split(path.delimiter)
    .filter(
      (folder) => path.isAbsolute(folder) && !folder.includes("/node_modules/") && !CONTROL.test(folder),
    );
  const folders = new Set([...own, path.dirname(command[0]), ...USUAL_FOLDERS]);
  return { command, searchPath: [...folders].join(path.delimiter), output };
}

/** Homebrew deletes a version's folder when it upgrades, and keeps a link to the current one. */
function lasting(node: string): string {
  const link = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(link) && realpathSync(link) === node ? link : node;
}
