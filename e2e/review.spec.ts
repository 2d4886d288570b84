import { expectOk } from "../tests/support/server";
import { button, dialog, field, goTo, link, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import {
  addTask,
  claimTaskByRef,
  addReadyAgentTask,
  invitePerson,
  readTask,
  addSubmittedTask,
} from "./support/work";

test("a person claims and submits a gated task, and somebody else has to review it", async ({
  page,
  docket,
  owner,
  visitor,
}) => {
  await addTask(owner, "Sign the lease", {
    executionMode: "human_only",
    reviewGate: "human",
    definitionOfDone: ["Both copies are signed"],
    status: "ready",
  });
  await visit(page, "/t/T-1");
  await button(page, "Claim it").click();
  await expect(page.getByText("No time limit")).toBeVisible();
  await button(page, "Submit it").click();
  const form = dialog(page, "Submit for review");
  await field(form, "What you did").fill("Signed at the agency.");
  await field(form, "How you checked it").fill("Counted the signatures.");
  await field(form, "Evidence: confirmation").fill("The blue folder");
  await button(form, "Submit").click();
  await expect(form.getByRole("alert")).toContainText(/clause/i);
  await form.getByLabel("Both copies are signed").check();
  await button(form, "Submit").click();
  await expect(form).toBeHidden();

  await goTo(page, "Review");
  await expect(page.getByText("somebody else has to review it")).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();

  const ida = await visit(await visitor(await invitePerson(docket, "Ida")), "/review");
  await button(ida, "Approve").click();
  await expect(toast(ida, "T-1: approved")).toBeVisible();
  expect((await readTask(owner, "T-1")).status).toBe("accepted");
});

test("the owner settles a dispute, and the next submission opens", async ({ page, docket, owner }) => {
  const scout = await docket.agent("Scout");
  const { submission } = await addSubmittedTask(owner, scout, "Choose a hedge", { reviewGate: "peer" });
  const review = async (name: string, verdict: object) =>
    expectOk(
      (await docket.agent(name, "reviewer"))("POST", `/submissions/${submission.id}/reviews`, verdict),
    );
  await review("Heron", { decision: "approve", evidenceIds: [submission.evidence[0].id] });
  await review("Lark", { decision: "request_changes", comment: "One nursery has shut." });
  await addSubmittedTask(owner, scout, "Price the paving");

  await visit(page, "/");
  const line = row(region(page, "To review"), "Choose a hedge");
  await expect(line).toContainText("Its reviewers disagree");
  await link(line, "Review").click();
  await expect(region(page, "Reviews so far")).toContainText("One nursery has shut.");
  await expect(page.getByText("Your verdict settles the dispute.")).toBeVisible();
  await button(page, "Approve").click();

  await expect(page.getByRole("heading", { name: "Price the paving" })).toBeVisible();
  expect(await readTask(owner, "T-1")).toMatchObject({ status: "accepted", disputed: false });
});

test("a verdict comes only from its own button", async ({ page, docket, owner }) => {
  await addSubmittedTask(owner, await docket.agent("Scout"), "Choose a hedge");
  await visit(page, "/review");
  await button(page, "Request changes").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Say what is wrong");

  await field(page, "Your comment").fill("Good work.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("checkbox", { name: /^Cite/ }).press("Enter");
  await button(page, "Approve").click();
  await expect(page.getByRole("heading", { name: "Nothing to review" })).toBeVisible();
  expect((await readTask(owner, "T-1")).reviews).toMatchObject([
    { decision: "approve", comment: "Good work." },
  ]);
});

test("one click revokes a lease, and one pauses its agent", async ({ page, docket, owner }) => {
  const scout = await docket.agent("Scout");
  const { id } = await claimTaskByRef(scout, (await addReadyAgentTask(owner, "Choose a hedge")).ref);
  await visit(page, "/leases");
  await expect(row(region(page, "Lease health"), "Scout")).toContainText("Healthy");
  await button(page, "Revoke T-1").click();
  await expect(row(region(page, "Handoffs"), "Choose a hedge")).toContainText("Revoked");
  expect((await scout("POST", `/claims/${id}/heartbeat`, {})).body.code).toBe("claim_revoked");

  await button(page, "Pause Scout").click();
  await expect(button(page, "Resume Scout")).toBeVisible();
  expect((await scout("POST", "/tasks/T-1/claims", {})).status).toBe(403);

  await page.keyboard.press("Control+z");
  await expect(
    page.getByText("Scout can claim again. The claims that were revoked stay revoked."),
  ).toBeVisible();
  await claimTaskByRef(scout, "T-1");
});
