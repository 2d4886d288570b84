import { chromium, type Page } from "@playwright/test";
import { findBrowser } from "../../bin/setup/browser.js";
import type { TestServer } from "./server";

export const DESKTOP_VIEWPORT = { width: 1440, height: 900 };

export function launchBrowser() {
  return chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
}

/** The mark turns only once the page's scripts run, so this also waits until it can be used. */
export function waitUntilLive(page: Page): Promise<void> {
  return page.getByText("Live", { exact: true }).waitFor({ state: "attached" });
}

/** For scripts outside Playwright's runner: a browser of its own, signed in as the owner. */
export async function openSignedInBrowser(server: TestServer, options = {}) {
  const browser = await launchBrowser();
  const page = await (
    await browser.newContext({ baseURL: server.url, viewport: DESKTOP_VIEWPORT, ...options })
  ).newPage();
  await page.goto(server.signInUrl);
  await waitUntilLive(page);
  return { page, close: () => browser.close() };
}
