import { expectOk } from "../tests/support/server";
import { dayFromToday } from "./support/days";
import { button, link, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";

test.use({ daysAgo: 21 });

test.beforeEach(async ({ owner, restart }) => {
  const add = (title: string, more: object) => expectOk(owner("POST", "/tasks", { title, ...more }));
  await add("Pay the rent", { dueOn: dayFromToday(-15), repeat: { unit: "month" } });
  await add("Send the figures", { dueOn: dayFromToday(-12), owedTo: "Ida" });
  await add("Put the bins out", { dueOn: dayFromToday(-19), repeat: { unit: "week", missed: "lapse" } });
  await add("Paint the gate", { plannedOn: dayFromToday(-18), dueOn: dayFromToday(30) });
  for (let number = 1; number <= 7; number++)
    await add(`Small job ${number}`, { dueOn: dayFromToday(-20 + number) });
  await expectOk(owner("POST", "/appointments", { title: "Dentist", on: dayFromToday(-10) }));

  const { groups } = await expectOk(owner("GET", "/catch-up"));
  const ids = groups
    .flatMap((group: any) => group.items)
    .filter(({ kind }: any) => kind === "finding")
    .map(({ id }: any) => id);
  await expectOk(owner("POST", "/findings/acknowledgements", { ids }));
  await expectOk(owner("POST", "/catch-up/seen"));
  await restart();
});

test("three weeks away end in one line, and in three ways through what is left", async ({ page, owner }) => {
  await visit(page, "/");
  await expect(region(page, "Coming back")).toContainText(
    "Welcome back. 2 things need you now, and 8 can wait.",
  );
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(0);

  await button(page, "Just the urgent ones").click();
  await expect(region(page, "Past their date").getByRole("listitem")).toHaveText([
    /Pay the rent/,
    /Send the figures.*Owed to Ida/,
  ]);
  await button(row(page, "Send the figures"), "Done").click();
  await expect(region(page, "Coming back")).toContainText("1 thing needs you now");

  await link(page, "Board").click();
  await expect(page).toHaveURL(/board/);
  await page.goBack();
  await expect(button(page, "Just the urgent ones")).toHaveAttribute("aria-pressed", "true");

  await button(page, "The rest in small batches").click();
  await expect(row(page, "Small job")).toHaveCount(5);
  await button(row(page, "Small job 1"), "Done").click();
  await expect(row(page, "Small job")).toHaveCount(4);
  await button(page, "Show the next 3").click();
  await expect(row(page, "Small job")).toHaveText([/job 6/, /job 7/]);

  await button(page, "Put the rest aside").click();
  await expect(region(page, "Past their date").getByRole("listitem")).toHaveText([/Pay the rent/]);
  expect((await expectOk(owner("GET", "/agenda/aside"))).total).toBe(6);
  await button(toast(page, "Put aside"), "Undo").click();
  await expect.poll(async () => (await expectOk(owner("GET", "/tasks/T-6"))).dueOn).toBe(dayFromToday(-18));

  await button(page, "Put the rest aside").click();
  await expect.poll(async () => (await expectOk(owner("GET", "/agenda/aside"))).total).toBe(6);
  await visit(page, "/week/review");
  await button(page, "Full review").click();
  await button(page, "Someday").click();
  await expect(row(page, "Small job")).toHaveCount(3);
  await button(page, "Cancel all that was put aside (6)").click();
  await expect(row(page, "Small job")).toHaveCount(0);
});

test("what was sorted by itself is listed, and one undo puts it all back", async ({ page, owner }) => {
  const dates = async () => [
    (await expectOk(owner("GET", "/tasks/T-1"))).dueOn,
    (await expectOk(owner("GET", "/tasks/T-3"))).dueOn,
    (await expectOk(owner("GET", "/tasks/T-4"))).plannedOn,
    (await expectOk(owner("GET", `/appointments?from=${dayFromToday(-10)}`))).items[0].state,
  ];
  await visit(page, "/");
  await expect(page.getByText("Docket tidied 3 things")).toBeVisible();
  expect(await dates()).toEqual([dayFromToday(-15), dayFromToday(2), null, "unconfirmed"]);

  await link(page, "See the list").click();
  const batch = region(page, "Batches").getByRole("listitem").first();
  for (const words of [
    "Archived “Dentist” as unconfirmed",
    "Moved “Put the bins out” on",
    "Took “Paint the gate” off",
  ])
    await expect(batch).toContainText(words);
  await button(batch, "Undo").click();
  await expect(batch).toContainText("Undone");
  expect(await dates()).toEqual([dayFromToday(-15), dayFromToday(-19), dayFromToday(-18), "planned"]);
});
