import { existsSync } from "node:fs";
import path from "node:path";
import { commandSucceeds } from "./run.js";

// Chromium's headless shell is preferred, because it opens a page much faster than the full browser does.
const HEADLESS_SHELL = "chromium-headless-shell";
const BROWSER_EXECUTABLES = [
  HEADLESS_SHELL,
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];
const MAC_APPS = ["Google Chrome", "Chromium"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

/**
 * Returns the path of a Chromium or Chrome that is already installed, or undefined. DOCKET_BROWSER overrides the
 * search.
 */
export function findBrowser() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = BROWSER_EXECUTABLES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.DOCKET_BROWSER ?? [...onPath, ...MAC_APPS].find(existsSync);
}

export async function ensureBrowser() {
  const { chromium } = await import("@playwright/test");
  const find = () => findBrowser() ?? [chromium.executablePath()].find(existsSync);

  if (!find()) commandSucceeds("playwright", ["install", "chromium", "--no-shell"]);
  if (!find() && process.getuid?.() === 0 && commandSucceeds("apt-get", ["update"])) {
    process.env.DEBIAN_FRONTEND = "noninteractive";
    commandSucceeds("apt-get", ["install", "--yes", "--no-install-recommends", HEADLESS_SHELL]);
  }
  const browser = find();
  if (browser) return browser;
  console.error(
    "The browser tests need Chromium or Chrome. Install one, or set DOCKET_BROWSER to its executable.",
  );
  process.exit(1);
}
