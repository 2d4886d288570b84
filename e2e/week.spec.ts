import { readFileSync } from "node:fs";
import { writeFiles } from "../tests/support/folders";
import { expectOk } from "../tests/support/server";
import { dayFromToday, dayInNextWeek } from "./support/days";
import { dragCardToLane, pickUpCardByKeyboard, pressAndExpectAnnouncement } from "./support/drag";
import { button, dialog, field, group, link, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";

test("capture shows how it read a line, and one key takes a guess back", async ({ page, owner }) => {
  await visit(page, "/board");
  await page.keyboard.press("c");
  const guesses = page.getByRole("status", { name: "How it is read" }).getByRole("listitem");
  await field(page, "To-do").fill("Renew the lease 30 Feb");
  await expect(guesses).toHaveText(["There is no 30 February."]);
  await page.keyboard.press("Enter");
  await expect(dialog(page, "Capture").getByRole("alert")).toContainText("There is no 30 February.");

  await field(page, "To-do").fill("Pay the deposit 3/4/2031");
  await expect(guesses.getByRole("button", { pressed: false, name: "2031" })).toContainText([
    "Thu 3 Apr 2031",
    "Tue 4 Mar 2031",
  ]);

  await field(page, "To-do").fill("Book seats #life !1 @phone 15m tomorrow");
  await expect(guesses).toHaveCount(5);
  await page.keyboard.press("Escape");
  await expect(guesses.filter({ hasText: "Due" })).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(toast(page, "Added")).toBeVisible();
  expect(await expectOk(owner("GET", "/tasks/T-1"))).toMatchObject({
    title: "Book seats tomorrow",
    dueOn: null,
    domain: "life",
    priority: "P1",
    context: "phone",
    estimateMinutes: 15,
  });
});

test("a to-do is dragged to a day, by pointer and by keyboard, and back", async ({ page, owner }) => {
  const plannedOn = async () => (await expectOk(owner("GET", "/tasks/T-1"))).plannedOn;
  await expectOk(owner("POST", "/tasks", { title: "Paint the gate" }));
  await visit(page, "/week");
  await button(page, "The week after").click();
  await expect(region(page, dayInNextWeek(2).column)).toBeVisible();
  await dragCardToLane(page, "Paint the gate", dayInNextWeek(2).column);
  await expect.poll(plannedOn).toBe(dayInNextWeek(2).on);
  await expect(region(page, "Unplanned")).not.toContainText("Paint the gate");

  await pickUpCardByKeyboard(page, "T-1", `${dayInNextWeek(2).column}.`);
  await pressAndExpectAnnouncement(page, "ArrowRight", `${dayInNextWeek(3).column}.`);
  await page.keyboard.press("Space");
  await expect.poll(plannedOn).toBe(dayInNextWeek(3).on);
  await expect(button(region(page, dayInNextWeek(3).column), "Move T-1")).toBeFocused();

  await dragCardToLane(page, "Paint the gate", "Unplanned");
  await expect.poll(plannedOn).toBeNull();
});

test("a repeat is set on the card, and stays open when it is done or skipped", async ({ page, owner }) => {
  const dueOn = async () => (await expectOk(owner("GET", "/tasks/T-1"))).dueOn;
  await expectOk(owner("POST", "/tasks", { title: "Pay the rent" }));
  await visit(page, "/t/T-1");
  await button(page, "Repeats: never").click();
  const form = dialog(page, "Repeat");
  await form.getByLabel("Repeats").selectOption("month");
  await form.getByLabel("Starts").fill("2031-01-31");
  await expect(form).toContainText("Due Fri 31 Jan 2031, Fri 28 Feb 2031 and Mon 31 Mar 2031.");
  await form.getByLabel("Every so many months").fill("0");
  await button(form, "Save").click();
  await expect(form.getByRole("alert")).toContainText("never occurs");
  await form.getByLabel("Every so many months").fill("1");
  await button(form, "Save").click();
  await expect(button(page, "Repeats: Every month on the 31st")).toBeVisible();

  await button(page, "Done").click();
  await expect(region(page, "Timeline")).toContainText("did what was due on Fri 31 Jan 2031");
  expect(await dueOn()).toBe("2031-02-28");
  await button(page, "Skip this time").click();
  await expect.poll(dueOn).toBe("2031-03-31");
  await button(toast(page, "skipped"), "Undo").click();
  await expect.poll(dueOn).toBe("2031-02-28");
});

test("appointments and standing hours fill the week, take from its capacity, and are exported", async ({
  page,
}) => {
  await visit(page, "/settings/planning");
  const planning = region(page, "Planning");
  await planning.getByLabel("Show capacity").check();
  for (const name of ["Mon", "Tue"]) await planning.getByLabel(name, { exact: true }).fill("8");
  await button(planning, "Save").click();
  await expect(toast(page, "Settings saved")).toBeVisible();

  await visit(page, `/week?week=${dayInNextWeek(0).on}`);
  const add = async (
    title: string,
    at: string,
    minutes: string,
    more: (form: ReturnType<typeof dialog>) => Promise<unknown>,
  ) => {
    await button(page, "Appointment").click();
    const form = dialog(page, "Add to the calendar");
    await field(form, "Title").fill(title);
    await form.getByLabel("At (optional)").fill(at);
    await form.getByLabel("Minutes").fill(minutes);
    await more(form);
    await button(form, "Save").click();
    await expect(form).toHaveCount(0);
  };
  await add("Studio", "09:00", "180", (form) => button(form, "Standing hours").click());
  await add("Dentist, again", "11:00", "120", (form) => form.getByLabel("Put it in the exported").check());
  await expect(region(page, dayInNextWeek(0).column).getByRole("listitem")).toHaveText([
    /Studio09:00–12:00/,
    /Dentist, again11:00–13:00/,
  ]);
  await expect(group(page, "Capacity")).toContainText("9h free");

  await button(page, "Track time").click();
  await page.getByLabel("Minutes").fill("90");
  await button(page, "Add").click();
  await expect(row(dialog(page, "Tracked time"), "1h 30m")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(group(page, "Capacity")).toContainText("1h 30m tracked");

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  expect(readFileSync(await download.path(), "utf8").match(/^SUMMARY:.*/gm)).toEqual([
    "SUMMARY:Dentist\\, again",
  ]);

  await button(page, "Dentist, again").click();
  await page.getByLabel("Day", { exact: true }).fill(dayInNextWeek(4).on);
  await button(page, "Save").click();
  await expect(region(page, dayInNextWeek(4).column)).toContainText("Dentist, again11:00–13:00");
});

test("a list is begun, ticked and cleared", async ({ page, owner }) => {
  await visit(page, "/week?view=lists");
  await button(page, "New list").click();
  await field(page, "Heading").fill("Groceries");
  await field(page, "Lines").fill("Oats\nLemons");
  await button(page, "Add").click();
  await field(page, "Add to Groceries").fill("Tea");
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox", { name: "Oats" }).click();
  await button(page, "Clear the ticked").click();
  await expect(region(page, "Groceries").getByRole("listitem")).toHaveText(["Lemons", "Tea"]);
  expect(await expectOk(owner("GET", "/cases/C-1"))).toMatchObject({ title: "Groceries", lane: "area" });
});

test("the vault’s dates and birthdays reach the catch-up, each with its action", async ({
  page,
  vault,
  owner,
}) => {
  await expectOk(owner("POST", "/tasks", { title: "Anything" }));
  writeFiles(vault, {
    "People/Ida.md": `---\nbirthday: ${dayFromToday(10).slice(5)}\n---\nA neighbour.\n`,
    "Projects/Shed.md": `- [ ] Order the felt 📅 ${dayFromToday(0)}\n`,
  });
  await visit(page, "/");
  const felt = row(region(page, "Today"), "Order the felt");
  await expect(felt).toContainText("in the vault");
  await button(felt, "Track it").click();
  await expect(felt).toHaveText(/^T-2/);
  await button(region(page, "Birthdays"), "Add a gift task").click();
  await link(region(page, "Birthdays"), "Gift task").click();
  await expect(page.getByRole("heading", { name: "Find a gift for Ida" })).toBeVisible();
});

test("reviving a dropped case offers the tasks that dropping it cancelled", async ({ page, owner }) => {
  const { id: caseId } = await expectOk(owner("POST", "/cases", { title: "Build a shed" }));
  for (const title of ["Level the ground", "Buy timber"])
    await expectOk(owner("POST", "/tasks", { title, caseId }));
  await visit(page, "/c/C-1");
  await page.getByLabel("Lane").selectOption("dropped");
  await button(page, "End the case").click();
  await expect(region(page, "Tasks").getByText("Cancelled")).toHaveCount(2);
  await page.getByLabel("Lane").selectOption("todo");
  await page.getByRole("checkbox", { name: "T-2 Buy timber" }).uncheck();
  await button(page, "Revive the case").click();
  await expect(region(page, "Tasks").getByRole("listitem")).toHaveText([
    /Level the ground.*Ready/,
    /Buy timber.*Cancelled/,
  ]);
});
