import { expectOk } from "../tests/support/server";
import { button, dialog, field, region, cardTitlesInLane, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addTask, claimTaskByRef, addReadyAgentTask, readTask } from "./support/work";

const CONFLICT = "Somebody else has just changed this card";

for (const heard of [true, false]) {
  test(`a stale edit is refused once and keeps its text, ${heard ? "after" : "before"} news of the other`, async ({
    page,
    owner,
  }) => {
    await addTask(owner, "Buy milk");
    await visit(page, "/t/T-1");
    await button(page, "Edit the title").click();
    await field(page, "Title").fill("Buy oat milk");

    let hear = () => {};
    const news = new Promise<void>((resolve) => (hear = resolve));
    if (!heard) await page.route("**/api/v1/tasks/T-1", (route) => news.then(() => route.continue()));
    await expectOk(owner("PATCH", "/tasks/T-1", { title: "Buy cream" }));
    if (heard) await expect(page.getByText("Buy cream", { exact: true })).toBeVisible();

    await button(page, "Save").click();
    await expect(page.getByText(CONFLICT)).toBeVisible();
    hear();
    await expect(page.getByText("Buy cream", { exact: true })).toBeVisible();
    await expect(field(page, "Title")).toHaveValue("Buy oat milk");
    expect((await readTask(owner, "T-1")).title).toBe("Buy cream");

    await button(page, "Save").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Buy oat milk");
  });
}

test("an agent’s change takes neither the focus nor the typing, and is no conflict", async ({
  page,
  docket,
  owner,
}) => {
  await addReadyAgentTask(owner, "Choose a hedge");
  await visit(page, "/board?view=tasks&card=T-1");
  await button(page, "Edit the summary").click();
  await page.keyboard.type("It must stand ");

  const scout = await docket.agent("Scout");
  await expectOk(
    scout("POST", `/claims/${(await claimTaskByRef(scout, "T-1")).id}/heartbeat`, { progress: "Reading" }),
  );
  await expect(region(page, "Timeline")).toContainText("reported progress");
  await page.keyboard.type("the wind");
  await expect(field(page, "Summary")).toHaveValue("It must stand the wind");

  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(toast(page, "Saved")).toBeVisible();
  expect((await readTask(owner, "T-1")).summary).toBe("It must stand the wind");
});

test("Enter does nothing while an input method is composing", async ({ page, context, owner }) => {
  await visit(page, "/board");
  await page.keyboard.press("c");
  await expect(field(dialog(page, "Capture"), "To-do")).toBeFocused();
  const ime = await context.newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "にわ", selectionStart: 2, selectionEnd: 2 });
  await page.keyboard.press("Enter");
  await ime.send("Input.insertText", { text: "庭" });
  await page.keyboard.press("Enter");

  await expect(dialog(page, "Capture")).toBeHidden();
  expect((await expectOk(owner("GET", "/tasks"))).items).toMatchObject([{ title: "庭" }]);
});

test("a title begun while the last one is being saved is kept", async ({ page }) => {
  await visit(page, "/board?view=tasks");
  let letThrough = () => {};
  const held = new Promise<void>((resolve) => (letThrough = resolve));
  await page.route("**/board?*", (route) => held.then(() => route.continue()));
  await button(page, "Add a task to Ready").click();
  await page.keyboard.type("Buy milk\nGo bowling");
  letThrough();
  await expect(cardTitlesInLane(page, "Ready")).toHaveText(["Buy milk"]);
  await expect(field(page, "Title of the new task")).toHaveValue("Go bowling");
});

test("a date is set in place, shown in words, and acted on in the catch-up", async ({ page, owner }) => {
  await addTask(owner, "Renew the passport");
  await visit(page, "/t/T-1");
  await field(page, "Due").fill("2020-03-04");
  await field(page, "Tags").focus();
  await expect(toast(page, "Saved")).toBeVisible();
  await expect(field(page, "Due")).toHaveValue("4 Mar 2020");

  await page.getByRole("heading", { name: "Timeline" }).click();
  await page.keyboard.type("gc");
  await button(region(page, "Past their date"), "Done").click();
  await expect(toast(page, "T-1 is done")).toBeVisible();
  await expect(region(page, "Past their date")).toBeHidden();
  expect(await readTask(owner, "T-1")).toMatchObject({ status: "closed", dueOn: "2020-03-04" });
});

test("editing the policy of a waiting or a cancelled task leaves it where it is", async ({ page, owner }) => {
  const moves = [
    { to: "waiting", wait: { on: "Rain", until: "It is dry" } },
    { to: "cancelled", reason: "We are moving" },
  ];
  for (const move of moves) {
    const { ref } = await addReadyAgentTask(owner, "Choose a hedge");
    await expectOk(owner("POST", `/tasks/${ref}/transitions`, move));
    await visit(page, `/t/${ref}`);
    await button(page, "Edit the policy").click();
    await field(page, "Next action").fill("Ring the nursery");
    await button(dialog(page, "Edit the policy"), "Save").click();
    await expect(region(page, "Policy")).toContainText("Ring the nursery");
    expect((await readTask(owner, ref)).status).toBe(move.to);
  }
});

test("a card over the board is cancelled from its menu, and that is undone from the toast", async ({
  page,
  owner,
}) => {
  await addTask(owner, "Buy milk");
  await visit(page, "/board?view=tasks&card=T-1");
  await button(page, "More moves").click();
  await page.getByRole("menuitem", { name: "Cancel task…" }).click();
  await expect(field(page, "Why")).toBeFocused();
  await page.keyboard.type("We have some\n");
  await expect(button(page, "Reopen")).toBeVisible();
  await button(toast(page, "T-1 is now cancelled"), "Undo").click();
  await expect(button(dialog(page, "T-1"), "Done")).toBeVisible();
});

test("edits made before the last is read back are no conflict, and somebody else's still is", async ({
  page,
  owner,
}) => {
  await addTask(owner, "Buy milk");
  await visit(page, "/t/T-1");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Buy milk");
  await page.route("**/api/v1/tasks/T-1", () => undefined);
  const rename = async (title: string) => {
    await button(page, "Edit the title").click();
    await field(page, "Title").fill(title);
    await page.keyboard.press("Enter");
  };
  await rename("Buy oat milk");
  await rename("Buy soya milk");
  await page.getByLabel("Priority").selectOption("P1");
  await page.getByLabel("Domain", { exact: true }).last().selectOption("life");
  await expect
    .poll(() => readTask(owner, "T-1"))
    .toMatchObject({ title: "Buy soya milk", priority: "P1", domain: "life" });
  await expect(page.getByText(CONFLICT)).toBeHidden();

  await expectOk(owner("PATCH", "/tasks/T-1", { priority: "P0" }));
  await page.getByLabel("Priority").selectOption("P3");
  await expect(toast(page, CONFLICT)).toBeVisible();
  expect((await readTask(owner, "T-1")).priority).toBe("P0");
});
