import { expectOk } from "../tests/support/server";
import { audit } from "./support/axe";
import { dayFromToday, dayInNextWeek } from "./support/days";
import { button, dialog, field, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { readTask } from "./support/work";

test("days, times and repeats are given in words, and one occurrence is changed alone", async ({
  page,
  owner,
}) => {
  const expectTask = (ref: string, fields: Record<string, unknown>) =>
    expect.poll(() => readTask(owner, ref)).toMatchObject(fields);
  const enter = async (label: string, words: string) => {
    await field(page, label).fill(words);
    await page.keyboard.press("Enter");
  };

  await test.step("capture waits for its reader, and never chooses between two days", async () => {
    await visit(page, "/week");
    let letThrough = () => {};
    const held = new Promise<void>((resolve) => (letThrough = resolve));
    await page.route("**/_next/static/chunks/**", (route) => held.then(() => route.continue()));
    await page.keyboard.press("c");
    await enter("To-do", "Pay the deposit 3/4/2031");
    letThrough();
    await expect(dialog(page, "Capture").getByRole("alert")).toContainText("“3/4/2031” can be two days");
    await page.unrouteAll({ behavior: "wait" });
    await button(page, "Tue 4 Mar 2031").click();
    await audit(page, "capture");
    await page.keyboard.press("Enter");
    await expectTask("T-1", { title: "Pay the deposit", dueOn: "2031-03-04" });
  });

  await test.step("a line with a day and a time becomes an appointment by one key", async () => {
    await expect(dialog(page, "Capture")).toBeHidden();
    await page.keyboard.press("c");
    await field(page, "To-do").fill(`Dentist ${dayInNextWeek(1).on} at 3`);
    await expect(button(page, "Add as an appointment")).toBeVisible();
    await page.keyboard.press("Shift+Enter");
    await button(page, "The week after").click();
    await expect(row(region(page, dayInNextWeek(1).column), "Dentist")).toContainText("15:00");
  });

  await test.step("a card's field shows what it understood, and keeps what it refuses", async () => {
    await visit(page, "/t/T-1");
    for (const words of ["0027-03-04", "whenever"]) {
      await enter("Due", words);
      await expect(page.getByRole("main").getByRole("alert")).toContainText(`“${words}”`);
      await expect(field(page, "Due")).toHaveValue(words);
    }
    await field(page, "Due").fill("5 March 2031 3pm");
    await expect(field(page, "Due")).toHaveAccessibleDescription("Wed 5 Mar 2031 at 15:00");
    await page.keyboard.press("Enter");
    await expectTask("T-1", { dueOn: "2031-03-05", dueAt: "15:00" });

    await enter("Planned", "1/2/2031");
    await audit(page, "a card's date");
    await button(page, "Thu 2 Jan 2031").press("Enter");
    await expectTask("T-1", { plannedOn: "2031-01-02" });
    await expect(field(page, "Planned")).toBeFocused();
    await enter("Planned", "");
    await expectTask("T-1", { plannedOn: null });
  });

  await test.step("a repeat goes by position, from a start to an end", async () => {
    await button(page, "Repeats: never").click();
    const form = dialog(page, "Repeat");
    await form.getByLabel("Repeats").selectOption("month");
    await form.getByLabel("Falls on").selectOption("positions");
    await form.getByLabel("Weekday").selectOption("fri");
    await field(form, "Starts").fill("7 March 2031");
    await enter("Ends (optional)", "some time");
    await expect(form.getByRole("alert")).toContainText("“some time”");
    await field(form, "Ends (optional)").fill("30 April 2031");
    await expect(form).toContainText("Due Fri 7 Mar 2031 and Fri 4 Apr 2031.");
    await audit(page, "the repeat editor");
    await button(form, "Save").click();
    await expectTask("T-1", { repeat: { positions: [1], weekdays: ["fri"], until: "2031-04-30" } });
  });

  await test.step("its day and its title change for one occurrence", async () => {
    await expect(field(page, "Due")).toHaveValue("7 Mar 2031 15:00");
    await enter("Due", "10 March 2031");
    await button(page, "Only this one").click();
    await expect(page.getByText("Moved from Fri 7 Mar 2031, this time only")).toBeVisible();
    await button(page, "Edit the title").click();
    await field(page, "Title").fill("Pay the first deposit");
    await button(page, "Only this one").click();
    await expectTask("T-1", { title: "Pay the first deposit", dueOn: "2031-03-10", dueAt: null });
    await button(page, "Skip this time").click();
    await expectTask("T-1", { title: "Pay the deposit", dueOn: "2031-04-04", dueAt: "15:00" });
  });

  await test.step("today is in time order, and later occurrences are moved and skipped in the week", async () => {
    const dueOn = dayFromToday(0);
    const repeat = { every: 1, unit: "day" };
    await expectOk(owner("POST", "/tasks", { title: "Feed the cat", dueOn, dueAt: "18:00", repeat }));
    await expectOk(owner("POST", "/tasks", { title: "Ring the bank", dueOn, dueAt: "09:30" }));
    for (const address of ["/", "/week?view=today"]) {
      await visit(page, address);
      await expect(region(page, "Today").getByRole("listitem")).toHaveText([/bank.*09:30/, /cat.*18:00/]);
    }

    await visit(page, `/week?week=${dayInNextWeek(0).on}`);
    const catOn = (weekday: number) => row(region(page, dayInNextWeek(weekday).column), "Feed the cat");
    const choose = async (weekday: number, name: string) => {
      await button(catOn(weekday), "More for Feed the cat").click();
      await page.getByRole("menuitem", { name }).click();
    };
    await choose(2, "Skip this time");
    await expect(toast(page, "skipped")).toBeVisible();
    await expect(catOn(2)).toHaveCount(0);
    await choose(4, "Move…");
    await field(page, "Day").fill(`${dayInNextWeek(4).on} 7am`);
    await audit(page, "moving an occurrence");
    await button(page, "This and later").click();
    await expect(catOn(5)).toContainText("07:00");
    await expect(catOn(3)).toContainText("18:00");
    await audit(page, "the week");
  });
});

test("an open page shows a to-do at its time, once", async ({ page, owner }) => {
  const add = (title: string) =>
    expectOk(owner("POST", "/tasks", { title, dueOn: dayFromToday(0), dueAt: "23:59" }));
  await add("Lock up");
  await add("Wind the clock");
  const [{ at }] = (await expectOk(owner("GET", "/agenda/timed"))).items;
  await visit(page, "/t/T-1");
  await expect(field(page, "Due")).toHaveValue("Today 23:59");
  await expect(toast(page, "Due at")).toHaveCount(0);

  // Playwright's own clock would outlast the test.
  await page.evaluate((now) => void (Date.now = () => now), Date.parse(at));
  await button(toast(page, "Wind the clock"), "Dismiss").click();
  await expect(toast(page, "Due at 23:59")).toHaveCount(1);
  await audit(page, "a reminder");
  await button(toast(page, "Lock up"), "Done").click();
  await expect.poll(() => readTask(owner, "T-1")).toMatchObject({ status: "closed" });
  await expect(toast(page, "Due at")).toHaveCount(0);
});
