import { expectOk } from "../tests/support/server";
import { dayInNextWeek } from "./support/days";
import { button, dialog, field, pressWhenSteady, region, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";

test("changing or cancelling an occurrence asks how much of its series is meant", async ({ page, owner }) => {
  const [monday, tuesday] = [dayInNextWeek(0), dayInNextWeek(1)];
  await expectOk(owner("POST", "/appointments", { title: "Swim", on: monday.on, repeat: { unit: "day" } }));
  await visit(page, `/week?week=${monday.on}`);
  const swims = button(page, "Swim");

  await button(region(page, tuesday.column), "Swim").press("Enter");
  await field(page, "Title").fill("Gala");
  await page.keyboard.press("Enter");
  await expect(button(dialog(page, "Change which?"), "Only this one")).toBeFocused();
  await pressWhenSteady(page, "Enter");
  await expect(button(region(page, tuesday.column), "Gala")).toBeFocused();
  await expect(swims).toHaveCount(6);

  await button(region(page, dayInNextWeek(4).column), "Swim").click();
  await button(page, "Cancel it").click();
  await button(dialog(page, "Cancel which?"), "This and later").click();
  await expect(swims).toHaveCount(3);
  await button(toast(page, "Cancelled"), "Undo").click();
  await expect(swims).toHaveCount(6);
});
