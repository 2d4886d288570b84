import path from "node:path";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { createTempFolder, writeFiles } from "../../tests/support/folders";
import { createServerHost, type HostedServer } from "../../tests/support/host/host";
import type { HostRequest } from "../../tests/support/host/host-process";
import type { HttpCaller } from "../../tests/support/server";
import { signIn } from "./screen";

export { expect };

export const E2E_NOTES = {
  "Projects/Garden.md":
    "A plan for the back garden.\n\n## Now\nAsk [[Ida]] about **hedges**.\n\n## Log\nDug.\n",
  "Resources/Hedges.md": "## Sources\nTwo nurseries.\n\n## Recommendation\nPlant hornbeam.\n",
  "People/Ida.md": "A neighbour who knows about plants.\n",
};

interface Fixtures {
  /** The folder of notes that the server is given. */
  vault: string;
  /** Whether to serve the demo's sample work, with its own notes, in place of an empty home. */
  isDemo: boolean;
  /** How far back the server's clock is set, until it is restarted. */
  daysAgo: number;
  docket: HostedServer;
  /** Starts the server again, on the same port and home. */
  restart: () => Promise<void>;
  /** The owner over HTTP, for setting a scene and for reading what was really stored. */
  owner: HttpCaller;
  /** What the browser may complain of. Anything else fails the test. */
  expectedErrors: RegExp[];
  watch: (context: BrowserContext) => void;
  /** A second browser, signed in by the given link. */
  visitor: (link: string) => Promise<Page>;
}

type Serve = (request: HostRequest) => Promise<HostedServer>;

/** Its `page` has not signed in. */
export const signedOutTest = base.extend<Fixtures, { serve: Serve }>({
  serve: [
    async ({}, use) => {
      const host = createServerHost();
      // Every server takes the first one's port, because the browser reuses compiled scripts only at the same address.
      let port = 0;
      await use(async (request) => {
        const server = await host.serve({ ...request, port });
        port = Number(new URL(server.url).port);
        return server;
      });
      host.end();
    },
    { scope: "worker" },
  ],
  isDemo: [false, { option: true }],
  daysAgo: [0, { option: true }],
  vault: async ({}, use) => {
    const { folder, remove } = createTempFolder();
    await use(writeFiles(path.join(folder, "Notes"), E2E_NOTES));
    remove();
  },
  docket: async ({ serve, vault, isDemo, daysAgo }, use) => {
    const { folder, remove } = createTempFolder();
    const docket = await serve(
      isDemo ? { demoFolder: folder } : { home: path.join(folder, "home"), vault, daysAgo },
    );
    await use(docket);
    await docket.stop();
    remove();
  },
  restart: async ({ serve, docket }, use) => {
    await use(async () => void Object.assign(docket, await serve({ home: docket.home })));
  },
  owner: async ({ docket }, use) => use(await docket.signIn()),
  baseURL: async ({ docket }, use) => use(docket.url),

  expectedErrors: async ({}, use) => use([]),
  watch: async ({ expectedErrors }, use) => {
    const errors: string[] = [];
    await use((context) => {
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
      });
    });
    expect(errors.filter((error) => !expectedErrors.some((expected) => expected.test(error)))).toEqual([]);
  },
  context: async ({ context, watch }, use) => {
    watch(context);
    await use(context);
    // The context outlives the test, and its pages must not call the next test's server.
    const [first, ...others] = context.pages();
    await Promise.all([first?.goto("about:blank"), ...others.map((page) => page.close())]);
  },
  visitor: async ({ browser, baseURL, watch }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (link) => {
      const context = await browser.newContext({ baseURL, storageState: { cookies: [], origins: [] } });
      contexts.push(context);
      watch(context);
      return signIn(await context.newPage(), link);
    });
    for (const context of contexts) await context.close();
  },
});

/**
 * Its browser starts with the owner's cookie and proof, which spares each test two page loads. They are not given as
 * `storageState`, because Playwright would then make a new context for each test.
 */
export const test = signedOutTest.extend({
  context: async ({ context, docket: { url }, owner }, use) => {
    const [name, value] = owner.headers.cookie!.split("=") as [string, string];
    await context.addCookies([{ name, value, url, httpOnly: true, sameSite: "Lax" }]);
    await context.addInitScript(
      ({ url, proof }) => {
        if (window.origin === url) localStorage["docket-proof"] ??= proof;
      },
      { url, proof: owner.headers["docket-proof"]! },
    );
    await use(context);
  },
});
