import { readFileSync } from "node:fs";
import { openSignedInBrowser, waitUntilLive } from "../tests/support/browser";
import { DOCKET_BIN, startTestServer } from "../tests/support/server";

// Makes the README's screenshots from the demo, and the app's icons from its SVG.

const PICTURES = [
  { name: "review", address: "/review?task=T-9", colorScheme: "light" },
  { name: "board", address: "/board?view=tasks", colorScheme: "dark" },
  { name: "catch-up", address: "/", colorScheme: "light" },
] as const;

const demo = await startTestServer([], { command: [DOCKET_BIN, "demo"] });
const { page, close } = await openSignedInBrowser(demo, { reducedMotion: "reduce" });
try {
  for (const { name, address, colorScheme } of PICTURES) {
    await page.emulateMedia({ colorScheme });
    await page.goto(address);
    await waitUntilLive(page);
    await page.getByText("Loading…").first().waitFor({ state: "detached" });
    await page.screenshot({ path: `docs/${name}.png` });
  }

  await page.goto("about:blank");
  await page.emulateMedia({ colorScheme: "light" });
  for (const size of [192, 512]) {
    await page.setViewportSize({ width: size, height: size });
    // The margin makes it as large as its neighbours in the Dock.
    await page.setContent(
      `<body style="margin: 9%; line-height: 0">${readFileSync("public/icon.svg", "utf8")}`,
    );
    await page.screenshot({ path: `public/icon-${size}.png`, omitBackground: true });
  }
} finally {
  await close();
  await demo.stop();
}
