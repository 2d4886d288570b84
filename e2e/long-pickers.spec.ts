import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { expectOk } from "@/tests/support/server";
import { visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addTask } from "./support/work";

test("a card offers every open case and every participant, however many there are", async ({
  page,
  docket,
  owner,
}) => {
  const count = INPUT_LIMITS.page + 1;
  for (let number = 0; number < count; number++) {
    await expectOk(owner("POST", "/cases", { title: `Matter ${number}` }));
    await docket.agent(`Clerk ${number}`);
  }
  await visit(page, `/t/${(await addTask(owner, "Hedge")).ref}`);
  for (const name of [/^Matter \d+$/, /^Clerk \d+$/])
    await expect(page.locator("option", { hasText: name })).toHaveCount(count);
});
