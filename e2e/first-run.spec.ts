import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expectOk } from "../tests/support/server";
import { button, dialog, field, goTo, group, link, signIn, visit } from "./support/screen";
import { expect, signedOutTest } from "./support/test";

signedOutTest(
  "the welcome alone leads from nothing, with no vault, to a reviewed task",
  async ({ page, docket, owner }) => {
    await expectOk(owner("PATCH", "/settings", { vaultPath: null }));
    await signIn(page, docket.signInUrl);
    await field(page, "The agent’s name").fill("Scout");
    await button(page, "Add agent").click();
    const way = "Claude Desktop, or another MCP client";
    await dialog(page, "The token for Scout").getByText(way).click();
    const { mcpServers } = JSON.parse(await group(page, way).locator("code").innerText());
    await button(page, "I have copied it").click();
    await button(page, "Make the task").click();
    await expect(group(page, "What to say")).toContainText("claim T-1");

    // With a task in the ledger the first page is the catch-up, and the guide is one click away.
    await goTo(await visit(page, "/"), "Get started");
    const agent = new Client({ name: "test", version: "1" });
    await agent.connect(new StdioClientTransport(mcpServers.docket));
    const { content } = await agent.callTool({ name: "next_task", arguments: {} });
    await expect(page.getByText("is with Scout")).toBeVisible();
    const report = {
      id: JSON.parse((content as { text: string }[])[0]!.text).id,
      outcome: "complete",
      summary: "I can research and draft. Try me on a comparison.",
      verification: "Read the policy back.",
      evidence: [
        { type: "readback", location: "T-1", description: "The policy", verificationMethod: "Read it" },
      ],
      clauses: [0, 1].map(() => ({ met: true, evidence: [0] })),
    };
    expect(await agent.callTool({ name: "submit", arguments: report })).not.toMatchObject({ isError: true });
    await agent.close();

    await link(page, "Review it").click();
    await button(page, "Approve").click();
    await expect(page.getByRole("heading", { name: "Nothing to review" })).toBeVisible();
    await link(page, "Get started").click();
    await expect(page.getByText("is approved")).toBeVisible();
    await expect(link(page, "Get started")).toBeHidden();
  },
);

signedOutTest(
  "a browser can install it, with icons that load before signing in",
  async ({ page, context }) => {
    await page.goto("/sign-in");
    const { errors, data } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
    const manifest = JSON.parse(data!);
    expect([errors, manifest.display]).toEqual([[], "standalone"]);
    for (const { src, type, sizes } of manifest.icons) {
      const icon = await page.request.get(src);
      expect(icon.headers()["content-type"]).toBe(type);
      if (type === "image/png")
        expect(sizes).toMatch(new RegExp(`^${(await icon.body()).readUInt32BE(16)}x`));
    }
  },
);

signedOutTest(
  "a window with no address bar, and only the cookie, signs in by pasting a link",
  async ({ page, docket, expectedErrors }) => {
    expectedErrors.push(/status of 401/);
    await signIn(page, docket.signInUrl);
    // A page of the app would leave for the sign-in page by itself, and cut the next navigation short.
    await page.goto("/api/v1/health");
    await page.evaluate(() => localStorage.clear());
    await page.goto("/board");
    await expect(page).toHaveURL("/sign-in");
    await field(page, "Link").fill((await expectOk(docket.key("POST", "/sign-in-links", {}))).url);
    await button(page, "Sign in").click();
    await field(page, "To-do").fill("Dig");
    await button(page, "Add").click();
    await expect(page.getByText("Added to the board")).toBeVisible();
  },
);
