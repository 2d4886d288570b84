import { readFileSync } from "node:fs";
import path from "node:path";
import routeTable from "./route-table.js";
import { ROOT } from "./run.js";

/** Commands with much code behind them. They stay out of the file that every command has to load. */
const HEAVY = [
  "lib/cli/serve.ts",
  "lib/cli/demo/demo.ts",
  "lib/cli/vault.ts",
  "lib/cli/mcp.ts",
  "lib/cli/ingest.ts",
  "lib/cli/guard.ts",
  "lib/cli/keeping.ts",
];

/** @param {string} outdir */
export async function bundle(outdir) {
  const esbuild = await import("esbuild");
  const common = /** @type {const} */ ({
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    target: "node20",
  });

  await esbuild.build({
    ...common,
    entryPoints: [...HEAVY, "vault-adapter/index/thread.ts"],
    entryNames: "[name]",
    outdir,
    format: "esm",
    splitting: true,
    // What an install brings with it. All other packages are in the bundle or in `.next`.
    external: dependencies(),
    // The CommonJS packages in the bundle still call `require`.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });

  const routes = await routeTable();
  await esbuild.build({
    ...common,
    entryPoints: ["lib/cli/main.ts"],
    outfile: path.join(outdir, "main.cjs"),
    format: "cjs",
    minify: true,
    define: { "import.meta.dirname": "__dirname" },
    plugins: [{ name: "quick-start", setup: (build) => leaveOutWhatIsSlow(build, routes) }],
  });
}

/** @type {(build: import("esbuild").PluginBuild, routes: string) => void} */
function leaveOutWhatIsSlow(build, routes) {
  build.onLoad({ filter: /route-table\.ts$/ }, () => ({ contents: routes, loader: "js" }));
  build.onResolve({ filter: /^\./ }, ({ path: imported, resolveDir }) => {
    const isHeavy = HEAVY.some((file) => path.join(ROOT, file) === path.join(resolveDir, `${imported}.ts`));
    return isHeavy ? { path: `./${path.basename(imported)}.js`, external: true } : undefined;
  });
}

function dependencies() {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(path.join(ROOT, "package.json"), "utf8"));
  return Object.keys(/** @type {{dependencies: object}} */ (manifest).dependencies);
}
