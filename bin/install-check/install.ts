import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "@/lib/runtime/root";

/** Each gives what to put after `npm install`. */
export const SOURCES = {
  tarball(folder: string): string {
    npm(["pack", "--loglevel=warn", "--pack-destination", folder], ROOT);
    const file = path.join(folder, readdirSync(folder).join());
    console.log(`The tarball is ${(statSync(file).size / 1e6).toFixed(1)} MB.`);
    return file;
  },
  /** What is committed, and not what lies in the working tree. */
  git: () => `git+${pathToFileURL(ROOT).href}`,
};

export function install(source: string, prefix: string): void {
  const started = performance.now();
  npm(
    ["install", "--global", "--install-links", "--prefer-offline", "--prefix", prefix, source],
    path.dirname(prefix),
  );
  console.log(`Installed in ${Math.round((performance.now() - started) / 1000)} s.`);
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
