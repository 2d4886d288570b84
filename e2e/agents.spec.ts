import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLEAN_ENV, expectOk } from "../tests/support/server";
import { READY_TASK_INPUT } from "../tests/support/work";
import { button, dialog, visit } from "./support/screen";
import { expect, test } from "./support/test";

test("what Settings shows for a new agent works as pasted, and its model calls appear on the card", async ({
  page,
  docket,
}) => {
  await visit(page, "/settings");
  await page.getByLabel("The agent’s name").fill("Scout");
  await button(page, "Add agent").click();
  const shown = dialog(page, "The token for Scout");
  const pasted = async (way: string) => {
    await shown.getByText(way).click();
    return shown.getByRole("group", { name: way, exact: true }).locator("code").innerText();
  };
  const { mcpServers } = JSON.parse(await pasted("Claude Desktop, or another MCP client"));
  const runner = await pasted("A program of your own");
  await button(page, "I have copied it").click();

  await expectOk(docket.key("POST", "/tasks", READY_TASK_INPUT));
  execFileSync(
    "sh",
    [
      "-c",
      runner.replace(
        "work -- YOUR-PROGRAM",
        "work --wait 0 -- sh -c 'docket release --waiting-on Tea --until Four'",
      ),
    ],
    { env: CLEAN_ENV, stdio: "pipe" },
  );
  expect((await expectOk(docket.key("GET", "/tasks/T-1"))).status).toBe("waiting");

  await expectOk(docket.key("POST", "/tasks", READY_TASK_INPUT));
  await visit(page, "/t/T-2");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(mcpServers.docket));
  const { content } = await client.callTool({ name: "next_task", arguments: {} });
  const { id } = JSON.parse((content as { text: string }[])[0]!.text);
  const modelCall = {
    provider: "example",
    modelAsked: "large",
    modelUsed: "small",
    inputTokens: 1200,
    outputTokens: 34,
    costUsd: 0.015,
  };
  await client.callTool({ name: "heartbeat", arguments: { id, modelCall } });
  await client.close();

  await page.getByText("1 model call · 1,234 tokens · $0.015").click();
  await expect(page.getByRole("row", { name: /small from example, asked for large/ })).toBeVisible();
});

test("the reference shows a route's fields, and leads to its answer's shape", async ({ page }) => {
  await visit(page, "/settings");
  await page.getByRole("link", { name: "API reference" }).click();
  const route = page.getByRole("listitem").filter({ has: page.getByText("POST /claims", { exact: true }) });
  await route.getByText("POST /claims", { exact: true }).click();
  await expect(route).toContainText("waitSeconds? number");
  await route.getByRole("link", { name: "Claim", exact: true }).click();
  await expect(page.locator("#Claim")).toBeInViewport();
  await expect(page.locator("#Claim")).toContainText("fence integer");
});
