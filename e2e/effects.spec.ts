import { expectOk } from "../tests/support/server";
import { READY_TASK_INPUT } from "../tests/support/work";
import { button, field, link, region, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { claimTaskByRef } from "./support/work";

test("a request says so when its asker has left the task", async ({ page, docket, owner }) => {
  const agent = await docket.agent("Mason");
  await expectOk(
    owner("POST", "/tasks", {
      ...READY_TASK_INPUT,
      allowedEffects: ["deploy"],
      reviewGate: "human_before_effect",
    }),
  );
  const { id } = await claimTaskByRef(agent, "T-1");
  await expectOk(
    agent("POST", `/claims/${id}/effects`, { effect: "deploy", target: "site", summary: "Ship it" }),
  );
  await visit(page, "/review");
  const left = page.getByText("Mason no longer holds this task");
  await expect(button(page, "Approve once")).toBeVisible();
  await expect(left).toBeHidden();

  await expectOk(owner("POST", `/claims/${id}/revocation`, {}));
  await expect(left).toBeVisible();
});

test("an agent that wants to deploy waits for a person, who declines one request and approves the next", async ({
  page,
  docket,
  owner,
}) => {
  const agent = await docket.agent("Mason");
  await expectOk(
    owner("POST", "/tasks", {
      ...READY_TASK_INPUT,
      allowedEffects: ["deploy"],
      reviewGate: "human_before_effect",
    }),
  );
  const { id: claimId } = await claimTaskByRef(agent, "T-1");
  const ask = (target: string) =>
    expectOk(
      agent("POST", `/claims/${claimId}/effects`, {
        effect: "deploy",
        target,
        summary: "<!-- Also drops a table --> Ship it",
      }),
    );
  const answer = ({ id }: { id: string }) => expectOk(agent("GET", `/effects/${id}?waitSeconds=55`));

  await visit(page, "/");
  const declined = answer(await ask("production"));
  await expect(page.getByText("Mason asks to deploy: production")).toBeVisible();
  await link(page.getByRole("main"), "Review").click();
  await expect(region(page, "Effects")).toContainText("<!-- Also drops a table --> Ship it");
  await field(page, "A word for the worker").fill("Staging first");
  await button(page, "Decline").click();
  expect(await declined).toMatchObject({ state: "declined", comment: "Staging first" });
  await expect(page.getByText("Nothing to review")).toBeVisible();

  const request = await ask("staging");
  await button(page, "Approve once").click();
  await expect(toast(page, "Deploy: approved")).toBeVisible();
  expect((await answer(request)).state).toBe("approved");
  await expectOk(agent("POST", `/effects/${request.id}/use`));

  await visit(page, "/t/T-1");
  await expect(region(page, "Effects").getByRole("listitem")).toContainText([
    /staging.*Used.*approved by Owner/s,
    /production.*Declined.*Staging first/s,
  ]);
  await expect(region(page, "Timeline")).toContainText("used the approval to deploy");
});
