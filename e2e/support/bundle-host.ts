import { rmSync } from "node:fs";
import path from "node:path";
import { bundleForNode } from "../../bin/setup/bundle.js";
import { ROOT } from "../../tests/support/server";

export const HOST_BUNDLE_FOLDER = path.join(ROOT, "e2e", ".host");

/** Bundles the server's process once for all workers. Each would take several times as long to load it from source. */
export default async function bundleHost(): Promise<void> {
  rmSync(HOST_BUNDLE_FOLDER, { recursive: true, force: true });
  await bundleForNode(["e2e/support/host-process.ts"], HOST_BUNDLE_FOLDER);
}
