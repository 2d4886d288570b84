#!/usr/bin/env node
// People's MCP settings and service files name this file, so its path must not change.
const { existsSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

const bundle = new URL("../dist/main.js", pathToFileURL(__filename));
if (!existsSync(bundle)) {
  console.error("Docket has not been built. Run `npm run build` in its folder.");
  process.exit(1);
}

void import(bundle.href).then((/** @type {typeof import("../lib/cli/main")} */ { main }) =>
  main(process.argv.slice(2)),
);
