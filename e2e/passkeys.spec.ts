import type { Page } from "@playwright/test";
import { expectOk } from "../tests/support/server";
import { SAMPLE_EVIDENCE, READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../tests/support/work";
import { attachAuthenticator } from "./support/authenticator";
import { button, field, goTo, goToSettings, region, row, signIn, toast, visit } from "./support/screen";
import { expect, signedOutTest, test } from "./support/test";
import { claimTaskByRef, readTask } from "./support/work";

// Every test has a server of its own, so no other meets these passkeys.

// An authenticator stays with its tab, which the next test would otherwise be given.
signedOutTest.afterEach(({ page }) => page.close());

async function enrol(page: Page): Promise<void> {
  await field(page, "The passkey’s name").fill("Laptop");
  await button(page, "Add a passkey").click();
  await expect(toast(page, "Passkey added")).toBeVisible();
}

test("once a passkey is enrolled, a deployment and its review each need it", async ({
  page,
  docket,
  owner,
}) => {
  const mason = await docket.agent("Mason");
  const authenticator = await attachAuthenticator(page);
  const policy = { allowedEffects: ["deploy"], reviewGate: "human_before_and_after_effect" };
  await visit(page, "/");
  await expectOk(owner("POST", "/tasks", { ...READY_TASK_INPUT, ...policy }));
  await enrol(page);
  await expect(page.getByText("Your approvals need your passkey")).toBeVisible();

  const { id: claimId } = await claimTaskByRef(mason, "T-1");
  const { id } = await expectOk(
    mason("POST", `/claims/${claimId}/effects`, {
      effect: "deploy",
      target: "production",
      summary: "Ship it",
    }),
  );
  const effect = () => expectOk(mason("GET", `/effects/${id}`));
  const unsigned = await owner("POST", `/effects/${id}/decision`, { decision: "approve" });
  expect(unsigned.body.code).toBe("human_required");

  await goTo(page, "Review");
  const putBack = await authenticator.remove();
  await field(page, "A word for the worker").fill("Go gently");
  await button(page, "Approve once").click();
  await expect(page.getByText("No passkey was given, so nothing has changed.")).toBeVisible();
  await expect(field(page, "A word for the worker")).toHaveValue("Go gently");
  expect((await effect()).state).toBe("pending");

  await putBack();
  await button(page, "Approve once").click();
  await expect(toast(page, "Deploy: approved")).toBeVisible();
  expect(await effect()).toMatchObject({
    state: "approved",
    comment: "Go gently",
    authenticatedBy: "passkey",
  });

  await expectOk(mason("POST", `/effects/${id}/use`));
  const readback = {
    type: "readback",
    location: "production",
    description: "The new version answers",
    verificationMethod: "Asked it for its version",
  };
  await expectOk(
    mason("POST", `/claims/${claimId}/submission`, {
      ...SAMPLE_SUBMISSION,
      evidence: [SAMPLE_EVIDENCE, readback],
      clauses: [{ met: true, evidence: [0, 1] }],
    }),
  );
  await button(page, "Approve").click();
  await expect(toast(page, "T-1: approved")).toBeVisible();
  expect(await readTask(owner, "T-1")).toMatchObject({
    status: "accepted",
    reviews: [{ authenticatedBy: "passkey" }],
  });

  await visit(page, "/t/T-1");
  await expect(region(page, "Effects")).toContainText("approved by Owner with a passkey");
  await expect(page.getByText(", with a passkey")).toBeVisible();
});

test("a passkey that is reported lost raises a banner, which only the passkey takes down", async ({
  page,
  owner,
}) => {
  const authenticator = await attachAuthenticator(page);
  const banner = page.getByRole("alert").filter({ hasText: "Your passkeys were reported lost" });
  const me = () => expectOk(owner("GET", "/me"));
  await enrol(await visit(page, "/settings/people"));
  const putBack = await authenticator.remove();

  await button(page, "I have lost my passkey").click();
  await button(page, "Report them lost").click();
  await expect(row(region(page, "Passkeys"), "Laptop")).toContainText("Reported lost");
  await visit(page, "/board");
  await expect(banner).toContainText("tomorrow");
  await button(banner, "Keep my passkeys").click();
  await expect(toast(page, "No passkey was given")).toBeVisible();
  expect((await me()).passkeysEndAt).not.toBeNull();

  await putBack();
  await button(banner, "Keep my passkeys").click();
  await expect(banner).toBeHidden();
  expect(await me()).toMatchObject({ hasPasskey: true, passkeysEndAt: null });

  await goToSettings(page, "People and sign-ins");
  await button(page, "Remove Laptop").click();
  await button(page, "Remove").click();
  await expect(row(region(page, "Passkeys"), "Laptop")).toContainText("Removed");
  expect((await me()).hasPasskey).toBe(false);
});

signedOutTest("at 127.0.0.1, the page says where passkeys work", async ({ page, docket }) => {
  await signIn(page, docket.signInUrl.replace("localhost", "127.0.0.1"));
  await expect(
    page.getByText(`Passkeys do not work at 127.0.0.1. Open Docket at ${docket.url}`),
  ).toBeVisible();
  await expect(button(page, "Add a passkey")).toBeHidden();
});
