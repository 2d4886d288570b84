import { chromium, type Page } from "@playwright/test";
import { findBrowser } from "../../bin/setup/browser.js";
import type { Served } from "./server";

export const DESKTOP = { width: 1440, height: 900 };

export function launch() {
  return chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
}

/** The mark turns only once the page's scripts run, so this also waits until it can be used. */
export function untilLive(page: Page): Promise<void> {
  return page.getByText("Live", { exact: true }).waitFor({ state: "attached" });
}

/** For scripts outside Playwright's runner: a browser of its own, signed in as the owner. */
export async function browse(server: Served, options = {}) {
  const browser = await launch();
  const page = await (
    await browser.newContext({ baseURL: server.url, viewport: DESKTOP, ...options })
  ).newPage();
  await page.goto(server.signInUrl);
  await untilLive(page);
  return { page, close: () => browser.close() };
}
