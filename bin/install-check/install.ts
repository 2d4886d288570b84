import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "@/lib/runtime/root";

/** Each installs Docket under the folder, and says where the package and its command are. */
export const INSTALLS = {
  tarball(folder: string) {
    npm(["pack", "--loglevel=warn", "--pack-destination", folder], ROOT);
    const file = path.join(folder, readdirSync(folder).join());
    console.log(`The tarball is ${(statSync(file).size / 1e6).toFixed(1)} MB.`);
    const prefix = install(folder, "--global", file);
    return {
      installed: path.join(prefix, "lib/node_modules/docket"),
      command: path.join(prefix, "bin/docket"),
    };
  },
  /**
   * What is committed, and not what lies in the working tree. It is not global, because npm hands that flag
   * to the install that prepares its clone, and the two then race in one folder.
   */
  git(folder: string) {
    const modules = path.join(install(folder, `git+${pathToFileURL(ROOT).href}`), "node_modules");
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

/** The environment of a shell outside the checkout, without what `npm run` adds and the caller's own Docket. */
export function outsideEnv(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(DOCKET_|NODE_(ENV|PATH)$|npm_(?!config_)|npm_config_local_prefix$)/.test(name),
  );
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const PATH = folders.filter((folder) => !folder.includes("node_modules")).join(path.delimiter);
  return { ...(Object.fromEntries(kept) as NodeJS.ProcessEnv), PATH };
}

function npm(args: string[], cwd: string): void {
  execFileSync("npm", args, { cwd, env: outsideEnv(), stdio: "inherit" });
}
