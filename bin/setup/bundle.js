import { PROJECT_ROOT } from "./run.js";

/**
 * Bundles the command line, and the server that it starts. Each command is imported only when it runs, and gets a
 * chunk of its own.
 * @param {string} outdir
 */
export function bundleCli(outdir) {
  return bundleForNode(["lib/cli/main.ts", "vault-adapter/index/thread.ts"], outdir);
}

/** @type {(entryPoints: string[], outdir: string) => Promise<void>} */
export async function bundleForNode(entryPoints, outdir) {
  const esbuild = await import("esbuild");
  await esbuild.build({
    absWorkingDir: PROJECT_ROOT,
    entryPoints,
    entryNames: "[name]",
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // These packages are native, or depend on where their own files are.
    external: ["next", "better-sqlite3", "@parcel/watcher", "open", "write-file-atomic"],
    // The CommonJS packages in the bundle still call `require`.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
}
