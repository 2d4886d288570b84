import { button, field, goTo, link, waitForLivePage, cardTitlesInLane, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { addCase, claimTaskByRef, addReadyAgentTask } from "./support/work";

test("seven tabs stay live, even after the one that held the stream closes", async ({
  page,
  context,
  owner,
}) => {
  await visit(page, "/board");
  const others = [];
  while (others.length < 6) others.push(await visit(await context.newPage(), "/board"));

  await addCase(owner, "First");
  for (const tab of [page, ...others]) await expect(cardTitlesInLane(tab, "To do")).toHaveText(["First"]);
  await page.close();
  await addCase(owner, "Second");
  for (const tab of others) await expect(cardTitlesInLane(tab, "To do")).toHaveText(["Second", "First"]);
});

test("a lease that goes stale says so, though nothing was written", async ({ page, docket, owner }) => {
  await owner("PATCH", "/settings", { staleSeconds: 4, guardSeconds: null });
  const task = await addReadyAgentTask(owner, "Price the hedge");
  await visit(page, "/leases");
  await claimTaskByRef(await docket.agent("Scout"), task.ref);
  await expect(page.getByText("Healthy", { exact: true })).toBeVisible();
  await expect(page.getByText("Stale", { exact: true })).toBeVisible({ timeout: 15_000 });
});

test("the page says when the server is gone, keeps what was typed, and recovers", async ({
  page,
  docket,
  restart,
  owner,
  expectedErrors,
}) => {
  expectedErrors.push(
    /net::ERR_(CONNECTION_|CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)/,
  );
  await addCase(owner, "Before");
  await visit(page, "/board");
  await docket.stop("SIGKILL");
  await expect(page.getByText("Docket is not answering")).toBeVisible();
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["Before"]);

  await button(page, "Add a case to To do").click();
  await field(page, "Title of the new case").fill("During");
  await page.keyboard.press("Enter");
  await expect(page.getByText("this may not have been saved")).toBeVisible();

  await link(page, "Review").click();
  await expect(toast(page, "That page cannot be opened until Docket is back.")).toBeVisible();
  await link(page, "Before").click();
  await expect(toast(page, "That cannot be opened until Docket is back.")).toBeVisible();
  await field(page, "Title of the new case").focus();

  await restart();
  await addCase(owner, "After");
  await waitForLivePage(page);
  await expect(page.getByText("Docket is not answering")).toBeHidden();
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["After", "Before"]);
  await page.keyboard.press("Enter");
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["During", "After", "Before"]);
  await link(page, "Before").click();
  await expect(page.getByRole("heading", { name: "Before" })).toBeVisible();
});

test("a card whose answer was lost on the way is not added twice", async ({
  page,
  owner,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_CONNECTION_RESET/);
  await visit(page, "/board");
  await page.route("/board", (route) => route.fetch().then(() => route.abort("connectionreset")), {
    times: 1,
  });
  await button(page, "Add a case to To do").click();
  await field(page, "Title of the new case").fill("Once");
  await page.keyboard.press("Enter");
  await expect(page.getByText("this may not have been saved")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(field(page, "Title of the new case")).toHaveValue("");
  expect((await owner("GET", "/cases")).body.total).toBe(1);
});

test("a change made while the next screen is on its way is not missed", async ({ page, owner }) => {
  await visit(page, "/review");
  await page.route(
    "**/board?_rsc=*",
    async (route) => {
      const response = await route.fetch();
      const heard = page.waitForResponse("**/api/v1/review-queue?*");
      await addCase(owner, "Just in");
      await heard;
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await goTo(page, "Board");
  await expect(cardTitlesInLane(page, "To do")).toHaveText(["Just in"]);
});
