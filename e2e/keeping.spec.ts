import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { ok } from "@/tests/support/server";
import { button, dialog, field, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addTask } from "./support/work";

const SLOW = { timeout: 45_000 };

test("the owner backs up, checks the set-up and exports from Settings", async ({ page, owner, vault }) => {
  await addTask(owner, "Oil the worktop");
  const backups = region(await visit(page, "/settings/data"), "Backups");
  await button(backups, "Back up now").click();
  await expect(backups).toContainText(/just now, \d+ kB/, SLOW);

  await button(backups, "Check the set-up").click();
  await expect(row(dialog(page, "The set-up"), "Restore drill")).toContainText("came back whole", SLOW);
  await page.keyboard.press("Escape");
  await expect(backups).toContainText("it came back whole");

  await button(backups, "Export…").click();
  await page.getByLabel("What", { exact: true }).selectOption("A spreadsheet");
  await field(page, "Where").fill(path.join(vault, "People", "Ida.md"));
  await button(page, "Export").click();
  await expect(dialog(page, "Export").getByRole("alert")).toContainText("is there already", SLOW);
  const file = path.join(vault, "..", "cards.csv");
  await field(page, "Where").fill(file);
  await button(page, "Export").click();
  await expect(toast(page, "Exported")).toBeVisible(SLOW);
  expect(readFileSync(file, "utf8")).toContain("T-1,task,Oil the worktop");
});

test("every page says so when the ledger is gone, and names the backup to restore", async ({
  page,
  docket,
  owner,
}) => {
  const backup = await ok(owner("POST", "/backups"));
  rmSync(path.join(docket.home, "ledger.db"));
  await page.goto("/board");
  await expect(page.getByRole("alert").filter({ hasText: "takes no changes" })).toContainText(
    `docket restore ${backup.path}`,
  );
});
