import { ROOT } from "./run.js";

/** The text of a module with the route table's value and none of its imports. It is also a loader for Next.js. */
export default async function routeTable() {
  const esbuild = await import("esbuild");
  const { outputFiles } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ["lib/contracts/route-table.ts"],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
  });
  /** @type {unknown} */
  const loaded = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
  const { ROUTE_TABLE } = /** @type {{ROUTE_TABLE: object}} */ (loaded);
  return `export const ROUTE_TABLE = ${JSON.stringify(ROUTE_TABLE)};`;
}
