import { expectOk } from "../tests/support/server";
import {
  dragAnnouncement,
  dragCardToLane,
  dropCard,
  holdCardOverLane,
  pickUpCardByKeyboard,
  pressAndExpectAnnouncement,
} from "./support/drag";
import {
  button,
  dialog,
  field,
  link,
  waitForLivePage,
  region,
  cardTitlesInLane,
  toast,
  visit,
} from "./support/screen";
import { expect, test } from "./support/test";
import { addCase, addTask, addReadyAgentTask, readTask } from "./support/work";

const TASKS = "/board?view=tasks";

test("a dragged to-do moves, and its moves are undone by toast and by key", async ({ page, owner }) => {
  await addTask(owner, "Buy milk");
  await visit(page, TASKS);
  await dragCardToLane(page, "Buy milk", "In progress");
  await expect(toast(page, "T-1 is now in progress")).toBeVisible();
  await dragCardToLane(page, "Buy milk", "Done");
  await expect(cardTitlesInLane(page, "Done")).toHaveText(["Buy milk"]);
  await expect(dialog(page, "T-1")).toBeHidden();

  await button(toast(page, "T-1 is now closed"), "Undo").click();
  await expect(cardTitlesInLane(page, "In progress")).toHaveText(["Buy milk"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Buy milk"]);
  expect((await readTask(owner, "T-1")).status).toBe("ready");
});

test("a held card marks where it may go, and elsewhere snaps back with the reason", async ({
  page,
  owner,
}) => {
  await addReadyAgentTask(owner, "Choose a hedge");
  await visit(page, TASKS);
  await holdCardOverLane(page, "Choose a hedge", "Done");
  await expect(page.locator("[data-welcomes=true] h2")).toHaveText(["Draft", "Waiting"]);
  await expect(page.locator("[data-welcomes=false] h2")).toHaveText(["In progress", "In review", "Done"]);
  await dropCard(page);
  await expect(toast(page, "T-1 cannot go from Ready to Done")).toContainText("when a review approves it");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Choose a hedge"]);
  await expect(page.locator("[data-welcomes]")).toHaveCount(0);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a card that is pressed and held can be dragged", async ({ page, context, owner }) => {
    await addCase(owner, "Fix the roof");
    await visit(page, "/board");
    const screen = await context.newCDPSession(page);
    const { x, y } = (await link(page, "Fix the roof").boundingBox())!;
    const lane = (await region(page, "Doing").boundingBox())!;
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await expect(dragAnnouncement(page)).toHaveText("To do, at the top.");
    await screen.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: [{ x: lane.x + lane.width / 2, y }],
    });
    await expect(dragAnnouncement(page)).toHaveText("Doing, at the top.");
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(toast(page, "C-1 moved to Doing")).toBeVisible();
  });
});

test("a move shows at once, and is taken back when the server refuses it", async ({ page, owner }) => {
  await addTask(owner, "Buy milk");
  await visit(page, TASKS);
  let letThrough = () => {};
  const held = new Promise<void>((resolve) => (letThrough = resolve));
  await page.route("**/board?*", (route) => held.then(() => route.continue()), { times: 1 });
  await dragCardToLane(page, "Buy milk", "Done");
  await expect(cardTitlesInLane(page, "Done")).toHaveText(["Buy milk"]);

  await expectOk(owner("PATCH", "/tasks/T-1", { title: "Buy oat milk" }));
  letThrough();
  await expect(toast(page, "Somebody else has just changed this card")).toBeVisible();
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Buy oat milk"]);
  await expect(cardTitlesInLane(page, "Done")).toHaveCount(0);
});

test("a move that needs more asks for it first", async ({ page, owner }) => {
  const { id: caseId } = await addCase(owner, "Fix the roof");
  await addTask(owner, "Get a quote", { caseId });
  await visit(page, TASKS);

  await dragCardToLane(page, "Get a quote", "Waiting");
  const form = dialog(page, "What is it waiting on?");
  await expect(field(form, "Waiting on")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(field(form, "Waiting on")).toHaveAttribute("aria-invalid", "true");
  expect((await readTask(owner, "T-1")).status).toBe("ready");
  await field(form, "Waiting on").fill("The roofer’s letter");
  await page.keyboard.press("Enter");
  await expect(region(page, "Waiting")).toContainText("The roofer’s letter");

  await button(page, "Cases").click();
  await dragCardToLane(page, "Fix the roof", "Done");
  await page.getByLabel("T-1 Get a quote").selectOption("It is done");
  await button(page, "End the case").click();
  await expect(region(page, "Done")).toContainText("1 of 1 done");
});

test("a waiting task whose policy has a gap becomes ready once the gap is filled", async ({
  page,
  owner,
}) => {
  await addReadyAgentTask(owner, "Choose a hedge");
  await expectOk(
    owner("POST", "/tasks/T-1/transitions", { to: "waiting", wait: { on: "Rain", until: "It is dry" } }),
  );
  await expectOk(owner("PATCH", "/tasks/T-1", { definitionOfDone: [] }));
  await visit(page, TASKS);
  await dragCardToLane(page, "Choose a hedge", "Ready");
  await field(page, "Done means").fill("A plant is named");
  await button(page, "Make it ready").click();
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Choose a hedge"]);
  expect(await readTask(owner, "T-1")).toMatchObject({
    status: "ready",
    definitionOfDone: ["A plant is named"],
  });
});

test("the keyboard moves cards, says where they are, and keeps its place", async ({ page, owner }) => {
  await addCase(owner, "Paint");
  await addCase(owner, "Sand");
  await addTask(owner, "Buy milk");
  await visit(page, "/board");

  await pickUpCardByKeyboard(page, "C-2", "To do, at the top.");
  await pressAndExpectAnnouncement(page, "ArrowDown", "To do, below Paint.");
  await pressAndExpectAnnouncement(page, "Space", "Put down Sand.");
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["Paint", "Sand"]);
  await expect(button(page, "Move C-2")).toBeFocused();

  await pickUpCardByKeyboard(page, "C-1", "To do, at the top.");
  await pressAndExpectAnnouncement(page, "ArrowRight", "Doing, at the top.");
  await pressAndExpectAnnouncement(page, "Escape", "Paint was not moved.");
  await expect(cardTitlesInLane(page, "Doing")).toHaveCount(0);

  // Narrow enough that the last lane has to be scrolled to.
  await page.setViewportSize({ width: 900, height: 700 });
  await button(page, "Tasks").click();
  await pickUpCardByKeyboard(page, "T-1", "Ready.");
  await pressAndExpectAnnouncement(page, "ArrowRight", "In progress.");
  await pressAndExpectAnnouncement(page, "ArrowRight", "Waiting.");
  await pressAndExpectAnnouncement(page, "ArrowRight", "In review. It cannot go here.");
  await pressAndExpectAnnouncement(page, "ArrowRight", "Done.");
  await pressAndExpectAnnouncement(page, "Space", "Put down Buy milk.");
  await expect(cardTitlesInLane(page, "Done")).toHaveText(["Buy milk"]);
  await expect(button(page, "Move T-1")).toBeFocused();
});

test("reordering under a filter leaves the hidden cards in their order", async ({ page, owner }) => {
  for (const title of ["Work 3", "Life 2", "Work 2", "Life 1", "Work 1"])
    await addCase(owner, title, { domain: title.slice(0, 4).toLowerCase() });
  await visit(page, "/board?domain=work");
  await dragCardToLane(page, "Work 1", "To do", "Work 2");
  await expect(toast(page, "was reordered")).toBeVisible();
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["Work 2", "Work 1", "Work 3"]);
  await button(page, "All").click();
  await expect(cardTitlesInLane(page, "To do")).toHaveText([
    "Life 1",
    "Work 2",
    "Work 1",
    "Life 2",
    "Work 3",
  ]);
});

test("a card added under a filter stays in sight, and the filter is remembered", async ({ page, owner }) => {
  await expectOk(owner("PATCH", "/settings", { domains: ["work", "café & co"] }));
  await addCase(owner, "Ship the site");
  await visit(page, "/board");
  await button(page, "Café & co").click();
  await button(page, "Add a case to Doing").click();
  await field(page, "Title of the new case").fill("Roast beans");
  await page.keyboard.press("Enter");
  await expect(cardTitlesInLane(page, "Doing")).toHaveText(["Roast beans"]);

  await visit(page, "/board");
  await expect(button(page, "Café & co")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("main [data-item]")).toHaveText(["Roast beans"]);

  await visit(page, `${TASKS}&case=C-1`);
  await button(page, "Add a task to Ready").click();
  await field(page, "Title of the new task").fill("Buy a domain");
  await page.keyboard.press("Enter");
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Buy a domain"]);
});

test("a card over the board has an address, and Back closes it", async ({ page, owner }) => {
  await addCase(owner, "Fix the roof");
  await visit(page, "/board");
  await link(page, "Fix the roof").click();
  await expect(dialog(page, "C-1")).toBeVisible();
  await page.goBack();
  await expect(dialog(page, "C-1")).toBeHidden();
  await expect(link(page, "Fix the roof")).toBeFocused();
  await page.goForward();
  await page.reload();
  await waitForLivePage(page);
  await expect(dialog(page, "C-1").getByRole("heading", { level: 1 })).toHaveText("Fix the roof");
});

test("long, right-to-left and CJK titles stay inside their cards", async ({ page, owner }) => {
  const titles = [
    "x".repeat(180),
    "تجديد جواز السفر قبل الرحلة ".repeat(4).trim(),
    "週末に庭の生垣を植え替える".repeat(6),
  ];
  for (const title of titles) await addTask(owner, title);
  await visit(page, TASKS);
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(titles.toReversed());
  const spills = await region(page, "Ready")
    .getByRole("listitem")
    .evaluateAll((cards) =>
      cards.map((card) => card.scrollWidth > card.clientWidth || card.clientHeight > 120),
    );
  expect(spills).toEqual([false, false, false]);
  await expect(link(page, titles[1]!)).toHaveCSS("direction", "rtl");
});
