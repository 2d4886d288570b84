import { expectOk } from "../tests/support/server";
import { dragCardToLane } from "./support/drag";
import { button, field, link, region, cardTitlesInLane, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addCase, addTask } from "./support/work";
import { sampleOrSoak } from "../tests/support/sweep";

test("filters are in the address, count truly, and keep a new card in sight", async ({ page, owner }) => {
  await addTask(owner, "Café tables", { priority: "P1", tags: ["shop"] });
  await addTask(owner, "Cafe sign", { tags: ["shop"] });
  await addTask(owner, "Dig", { priority: "P1" });
  await visit(page, "/board?view=tasks");
  await page.keyboard.press("/");
  await page.keyboard.type("cafe");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Cafe sign", "Café tables"]);
  await page.getByRole("combobox", { name: "Priority" }).selectOption("High");
  await expect(region(page, "Ready").locator("header")).toHaveText("Ready1");
  await page.goBack();
  await expect(cardTitlesInLane(page, "Ready")).toHaveCount(2);

  await visit(page, "/board?view=tasks&q=cafe&tag=shop&priority=P1");
  await expect(field(page, "Words")).toHaveValue("cafe");
  await button(page, "Add a task to Ready").click();
  await field(page, "Title of the new task").fill("Order chairs");
  await page.keyboard.press("Enter");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Order chairs", "Café tables"]);
  await button(page, "Capture").click();
  await page.keyboard.type("Order lamps\n");
  await expect(cardTitlesInLane(page, "Ready").first()).toHaveText("Order lamps");
  await button(page, "Clear").click();
  await expect(cardTitlesInLane(page, "Ready")).toHaveCount(5);
  await expect(page).toHaveURL("/board?view=tasks");
});

test("a long lane has its true count, few elements, and cards that drag at its far end", async ({
  page,
  owner,
}) => {
  test.slow();
  const last = sampleOrSoak({ sample: 200, soak: 1000 });
  for (let n = last; n > 0; n--) await addCase(owner, `Case ${n}.`);
  await visit(page, "/board");
  const lane = region(page, "To do");
  const scrollDown = () =>
    lane.locator("ul").evaluate(({ parentElement }) => parentElement!.scrollTo(0, 1e6));
  await expect(lane.locator("header")).toHaveText(`To do${last.toLocaleString("en")}`);

  await link(page, "Case 1.").focus();
  for (let step = 0; step < 40; step++) {
    await page.keyboard.press("j");
    await expect(link(page, `Case ${step + 2}.`)).toBeFocused();
  }
  await expect(async () => {
    await scrollDown();
    await expect(link(page, `Case ${last}.`)).toBeInViewport({ timeout: 500 });
  }).toPass();
  await expect(link(page, "Case 41.")).toBeFocused();
  expect(await page.locator("*").count()).toBeLessThan(1000);

  await dragCardToLane(page, `Case ${last - 3}.`, "To do", `Case ${last - 5}.`);
  await expect
    .poll(async () => (await cardTitlesInLane(page, "To do").allTextContents()).slice(-6))
    .toEqual([5, 3, 4, 2, 1, 0].map((back) => `Case ${last - back}.`));
  await dragCardToLane(page, `Case ${last - 4}.`, "Doing");
  await expect(lane.locator("header")).toHaveText(`To do${last - 1}`);
  await expect
    .poll(async () => (await expectOk(owner("GET", "/cases?lane=doing"))).items)
    .toMatchObject([{ title: `Case ${last - 4}.` }]);
});

test("Done shows recent work, and more when asked", async ({ page, owner }) => {
  for (let n = 0; n < 35; n++) await addCase(owner, `Case ${n}.`, { lane: "done" });
  await visit(page, "/board");
  await button(region(page, "Done"), "Show more (5)").click();
  await expect(async () => {
    await page.mouse.wheel(0, 2000);
    await expect(link(page, "Case 0.")).toBeVisible({ timeout: 500 });
  }).toPass();
});
