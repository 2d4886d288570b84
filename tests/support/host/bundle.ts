import { rmSync } from "node:fs";
import path from "node:path";
import { bundleForNode } from "../../../bin/setup/bundle.js";
import { ROOT } from "../server";

export const HOST_BUNDLE_FOLDER = path.join(ROOT, "tests", ".host");

/** Bundles the server's process once for all workers. Each would take several times as long to load it from source. */
export default async function bundleHost(): Promise<void> {
  rmSync(HOST_BUNDLE_FOLDER, { recursive: true, force: true });
  await bundleForNode(["tests/support/host/host-process.ts"], HOST_BUNDLE_FOLDER);
}
