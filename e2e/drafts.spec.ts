import type { Page } from "@playwright/test";
import { expectOk } from "../tests/support/server";
import { button, dialog, field, link, signIn, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addTask, invitePerson, readTask, addSubmittedTask } from "./support/work";

const stored = (page: Page) => page.evaluate(() => JSON.stringify(localStorage));

test("typed text outlasts Esc, closing the card and a reload, until it is sent or discarded", async ({
  page,
  docket,
  owner,
}) => {
  await addTask(owner, "Buy milk");
  await addSubmittedTask(owner, await docket.agent("Scout"), "Choose a hedge");
  await visit(page, "/board?view=tasks&card=T-1");
  await button(page, "Edit the summary").click();
  await field(page, "Summary").fill("From the farm shop");
  await page.keyboard.press("Escape");
  await field(page, "Comment").fill("Oat, if they have it");
  await page.keyboard.press("Escape");
  await expect(dialog(page, "T-1")).toBeHidden();
  await link(page, "Choose a hedge").click();
  await expect(field(page, "Comment")).toHaveValue("");

  await visit(page, "/t/T-1");
  await expect(field(page, "Comment")).toHaveValue("Oat, if they have it");
  await button(page, "Go on editing").click();
  await expect(field(page, "Summary")).toHaveValue("From the farm shop");
  await button(page, "Discard").click();
  await button(page, "Comment").click();
  await expect(field(page, "Comment")).toHaveValue("");
  expect(await stored(page)).not.toMatch(/farm|Oat/);

  for (const [address, name] of Object.entries({
    "/review": "Your comment",
    "/vault/People/Ida.md": "A line for the Log",
    "/inbox": "Something to file",
  })) {
    await field(await visit(page, address), name).fill(`Words for ${name}`);
    await expect(field(await visit(page, address), name)).toHaveValue(`Words for ${name}`);
  }
  await page.keyboard.press("c");
  await field(page, "To-do").fill("Ring the nursery");
  await page.reload();
  await button(page, "Capture").click();
  await expect(field(page, "To-do")).toHaveValue("Ring the nursery");
});

test("a draft is one person's, is not stored with a secret in it, and goes at sign-out", async ({
  page,
  docket,
  owner,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await addTask(owner, "Buy milk");
  await visit(page, "/t/T-1");
  await field(page, "Comment").pressSequentially("See https://ida:tulips@example.org");
  expect(await stored(page)).not.toContain("tulips");
  await field(page, "Comment").fill("The owner's words");

  await signIn(page, await invitePerson(docket, "Ida"));
  await expect(field(await visit(page, "/t/T-1"), "Comment")).toHaveValue("");
  await field(page, "Comment").fill("Ida's words");
  expect(await stored(page)).toContain("Ida's words");
  await expectOk(owner("DELETE", `/sign-ins/${(await expectOk(owner("GET", "/sign-ins"))).items[0].id}`));
  await expect(page).toHaveURL("/sign-in");
  expect(await stored(page)).not.toContain("words");
});

test("an incomplete hand-over changes nothing, says what is missing and keeps what was written", async ({
  page,
  owner,
}) => {
  const { version } = await addTask(owner, "Plan the trip");
  await visit(page, "/t/T-1");
  await button(page, "Hand to an agent").click();
  await field(page, "Done means").fill("Three routes are priced");
  await page.keyboard.press("Control+Enter");
  await expect(dialog(page, "Hand to an agent").getByRole("alert")).toContainText("It needs a risk level.");
  await expect(dialog(page, "Hand to an agent").getByRole("alert")).toBeInViewport();
  expect(await readTask(owner, "T-1")).toMatchObject({
    status: "ready",
    executionMode: "human_only",
    version,
  });

  await page.keyboard.press("Escape");
  await button(page, "Hand to an agent").click();
  await expect(field(page, "Done means")).toHaveValue("Three routes are priced");
});
