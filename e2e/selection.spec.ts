import type { Page } from "@playwright/test";
import { expectOk } from "../tests/support/server";
import { dragCardToLane } from "./support/drag";
import { button, dialog, field, group, link, cardTitlesInLane, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addCase, addTask, addReadyAgentTask, readTask } from "./support/work";

const TASKS = "/board?view=tasks";
const selection = (page: Page) => group(page, "Selection");

async function choose(page: Page, list: string, typed: string) {
  await dialog(page, list).getByRole("combobox").fill(typed);
  await page.keyboard.press("Enter");
}

test("cards are selected and changed by keyboard, and one undo takes it all back", async ({
  page,
  owner,
}) => {
  for (const title of ["Dig", "Plant", "Water", "Weed"]) await addTask(owner, title);
  await visit(page, TASKS);
  for (const key of ["j", "x", "j", "j", "Shift+X"]) await page.keyboard.press(key);
  await expect(selection(page)).toContainText("3 tasks selected");

  await page.keyboard.press("p");
  await choose(page, "Priority", "urg");
  await expect(toast(page, "3 tasks set to urgent priority")).toBeVisible();
  expect((await expectOk(owner("GET", "/tasks?priority=P0"))).total).toBe(3);

  await page.keyboard.press("m");
  await choose(page, "Move to", "done");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Dig"]);
  await expect(toast(page, "3 tasks moved to Done")).toBeVisible();
  await expect(selection(page)).toBeHidden();
  await page.keyboard.press("Control+z");
  await expect(cardTitlesInLane(page, "Ready")).toHaveCount(4);
  await page.keyboard.press("Control+z");
  await expect.poll(async () => (await expectOk(owner("GET", "/tasks?priority=P0"))).total).toBe(0);
});

test("what a move needs is asked once, and a card that cannot go holds up no other", async ({
  page,
  owner,
}) => {
  await addTask(owner, "Dig");
  await addTask(owner, "Plant");
  await addReadyAgentTask(owner, "Choose a hedge");
  await visit(page, TASKS);
  await link(page, "Dig").focus();
  await page.keyboard.press("Control+a");
  await button(selection(page), "Move to").click();
  await choose(page, "Move to", "cancel");
  await button(page, "Cancel the tasks").click();
  await expect(field(page, "Why")).toHaveAttribute("aria-invalid", "true");
  await expect(field(page, "Why")).toBeFocused();
  await page.keyboard.press("Escape");

  await dragCardToLane(page, "Dig", "Done");
  await expect(toast(page, "T-3 cannot go from Ready to Done")).toBeVisible();
  await expect(cardTitlesInLane(page, "Done")).toHaveCount(2);
  await expect(toast(page, "2 tasks moved to Done")).toBeVisible();
  expect((await readTask(owner, "T-3")).status).toBe("ready");
});

test("cases are selected by pointer and move in their order; one that is refused is named", async ({
  page,
  owner,
}) => {
  for (const title of ["Loft", "Porch", "Shed"]) await addCase(owner, title);
  await addTask(owner, "Insulate", { caseId: "C-1" });
  await visit(page, "/board");
  await link(page, "Shed").click({ modifiers: ["Shift"] });
  await link(page, "Loft").click({ modifiers: ["Shift"] });
  await expect(selection(page)).toContainText("3 cases selected");
  await page.keyboard.press("Control+k");
  await choose(page, "Search and commands", "move done");
  await expect(toast(page, "C-1 did not change")).toBeVisible();
  await expect(cardTitlesInLane(page, "Done")).toHaveText(["Shed", "Porch"]);
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["Loft"]);
});
