import { expectOk } from "../tests/support/server";
import { button, field, visit } from "./support/screen";
import { expect, test } from "./support/test";

test("a proposal's steps are edited, left out and approved", async ({ page, owner }) => {
  await expectOk(owner("PATCH", "/settings", { autoSync: false }));
  const inCase = { case: "Plant the hedge" };
  const steps = [
    { kind: "open_case", quote: "about the hedge", title: "Plant the hedge" },
    { kind: "add_todo", quote: "order the plants", title: "Order the plants", ...inCase },
    { kind: "wait", quote: "Ida will lend a spade", who: "People/Ida.md", title: "A spade", ...inCase },
    { kind: "add_to_list", quote: "we need twine", list: "Shopping", lines: ["Twine"] },
  ];
  const item = { channel: "voice", text: steps.map(({ quote }) => quote).join(", ") };
  await expectOk(owner("POST", "/intake", { item, plan: { title: "The hedge", steps } }));
  await visit(page, "/review");

  await field(page, "Title of step 1").fill("Plant hornbeam");
  await page.getByLabel("Step 2: Due", { exact: true }).fill("2030-05-01");
  await page.getByLabel("Add to the list “Shopping”").uncheck();
  await button(page, "Approve and file").click();

  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await expectOk(owner("GET", "/cases/C-1"))).toMatchObject({
    title: "Plant hornbeam",
    tasks: [{}, {}],
  });
  expect(await expectOk(owner("GET", "/tasks/T-1"))).toMatchObject({ dueOn: "2030-05-01" });
  expect((await expectOk(owner("GET", "/lists"))).total).toBe(0);
});
