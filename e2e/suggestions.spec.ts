import { expectOk } from "../tests/support/server";
import { audit } from "./support/axe";
import { button, goTo, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addTask, readTask } from "./support/work";

test("a suggestion shows who said what, takes one tap, and undoes", async ({ page, owner }) => {
  const { ref } = await addTask(owner, "Draft the note for support");
  const quote = "don't worry about the support note";
  const item = {
    channel: "mail",
    from: "Ida Berg <ida@example.org>",
    title: "Cutover",
    text: `Oh, and ${quote}.`,
  };
  await expectOk(
    owner("POST", "/intake", { item, plan: { steps: [{ kind: "cancel_todo", todo: ref, quote }] } }),
  );
  const status = async () => (await readTask(owner, ref)).status;

  await visit(page, "/");
  const suggestion = row(page, "Cancel “Draft the note for support”");
  await expect(suggestion).toContainText(`Ida Berg, ida@example.org: “${quote}”`);
  await audit(page, "a suggestion in the catch-up");
  await button(suggestion, "Accept").click();
  await expect.poll(status).toBe("cancelled");
  await button(toast(page, "Accepted"), "Undo").click();
  await expect.poll(status).toBe("ready");

  await goTo(page, "Review");
  await expect(button(page, "Accept")).toBeVisible();
  await audit(page, "a suggestion in the queue");
  await page.getByRole("link", { name: "Cancel “Draft the note for support”" }).click();
  await button(region(page, "Suggestions"), "Dismiss").click();
  await expect(region(page, "Suggestions")).toBeHidden();
  expect(await status()).toBe("ready");
});
