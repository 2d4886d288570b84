import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "@/lib/runtime/root";

/**
 * The ways to install Docket. Each installs under the given folder and returns the paths of the package and its
 * command.
 */
export const INSTALL_METHODS = {
  tarball(folder: string) {
    npm(["pack", "--loglevel=warn", "--pack-destination", folder], PACKAGE_ROOT);
    const file = path.join(folder, readdirSync(folder).join());
    console.log(`The tarball is ${(statSync(file).size / 1e6).toFixed(1)} MB.`);
    const prefix = install(folder, "--global", file);
    return {
      installed: path.join(prefix, "lib/node_modules/docket"),
      command: path.join(prefix, "bin/docket"),
    };
  },
  /**
   * Installs the last commit, without uncommitted changes. The install is not global, because npm passes `--global` on
   * to the nested install that prepares its clone, and the two installs then race in one folder.
   */
  git(folder: string) {
    const modules = path.join(install(folder, `git+${pathToFileURL(PACKAGE_ROOT).href}`), "node_modules");
    return { installed: path.join(modules, "docket"), command: path.join(modules, ".bin/docket") };
  },
};

function install(folder: string, ...args: string[]): string {
  const prefix = path.join(folder, "prefix");
  const started = performance.now();
  npm(["install", "--prefer-offline", "--no-audit", "--no-fund", "--prefix", prefix, ...args], folder);
  console.log(`Installed in ${Math.round((performance.now() - started) / 1000)} s.`);
  return prefix;
}

/** Returns the environment of a plain shell, without the variables that `npm run` adds or any DOCKET_ variables. */
export function cleanShellEnv(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(DOCKET_|NODE_(ENV|PATH)$|npm_(?!config_)|npm_config_local_prefix$)/.test(name),
  );
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const PATH = folders.filter((folder) => !folder.includes("node_modules")).join(path.delimiter);
  return { ...(Object.fromEntries(kept) as NodeJS.ProcessEnv), PATH };
}

function npm(args: string[], cwd: string): void {
  execFileSync("npm", args, { cwd, env: cleanShellEnv(), stdio: "inherit" });
}
