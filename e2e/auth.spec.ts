import { expectOk } from "../tests/support/server";
import { button, dialog, field, region, row, signIn, visit } from "./support/screen";
import { expect, signedOutTest, test } from "./support/test";
import { addTask } from "./support/work";

signedOutTest(
  "a page needs a sign-in, and a link gives only one",
  async ({ page, context, docket, expectedErrors }) => {
    expectedErrors.push(/status of 401/);
    await page.goto("/board");
    await expect(page).toHaveURL("/sign-in");
    await signIn(page, docket.signInUrl);

    await page.goto("about:blank");
    await context.clearCookies();
    await page.goto(docket.signInUrl);
    await expect(page.getByRole("main").getByRole("alert")).toContainText("link");
    await expect(page).toHaveURL("/sign-in");
  },
);

test("a server action that is called directly needs both the cookie and the proof", async ({
  page,
  docket,
  owner,
}) => {
  await visit(page, "/");
  await field(page, "To-do").fill("Buy milk");
  const sent = page.waitForRequest((request) => request.postData()?.includes("Buy milk") ?? false);
  await page.keyboard.press("Enter");
  const action = (await sent).headers()["next-action"]!;
  const { cookie, "docket-proof": proof } = owner.headers;
  const call = async (title: string, headers: object, withProof?: string) => {
    const response = await fetch(docket.url, {
      method: "POST",
      redirect: "manual",
      headers: { "next-action": action, origin: docket.url, ...headers },
      body: JSON.stringify(["createTask", { title }, withProof]),
    });
    return response.text();
  };

  expect(await call("With nothing", {})).toContain("unauthenticated");
  expect(await call("With the proof alone", {}, proof)).toContain("unauthenticated");
  expect(await call("With the cookie alone", { cookie })).toContain("unauthenticated");
  await call("With both", { cookie }, proof);
  expect((await expectOk(owner("GET", "/tasks"))).items).toMatchObject([
    { title: "Buy milk" },
    { title: "With both" },
  ]);
});

test("an agent added in Settings gets a token, which works until it is replaced", async ({
  page,
  docket,
}) => {
  const copyToken = async () => {
    const shown = dialog(page, "The token for Scout");
    const token = await shown.getByRole("group", { name: "Token" }).innerText();
    await button(shown, "I have copied it").click();
    return docket.withToken(token.trim());
  };
  await visit(page, "/settings");
  await field(page, "The agent’s name").fill("Scout");
  await button(page, "Add agent").click();
  const first = await copyToken();
  expect(await expectOk(first("GET", "/me"))).toMatchObject({ name: "Scout", role: "worker" });

  await button(page, "More for Scout").click();
  await page.getByRole("menuitem", { name: "New token…" }).click();
  await button(page, "Replace the token").click();
  const second = await copyToken();
  expect((await first("GET", "/me")).status).toBe(401);
  expect((await second("GET", "/me")).status).toBe(200);
});

test("a person added in Settings signs in, has only their role, and can be signed out", async ({
  page,
  docket,
  visitor,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await addTask(docket.key, "Buy milk");
  await visit(page, "/settings/people");
  await field(page, "The person’s name").fill("Ida");
  await button(page, "Add person").click();
  const shown = dialog(page, "A sign-in link for Ida");
  const ida = await visitor((await shown.getByRole("group", { name: "Link" }).innerText()).trim());
  await button(shown, "I have copied it").click();

  await visit(ida, "/t/T-1");
  await expect(field(ida, "Comment")).toBeVisible();
  await expect(button(ida, "Done")).toBeHidden();
  await expect(ida.getByLabel("Priority")).toBeDisabled();

  await button(row(region(page, "Signed-in browsers"), "Ida"), "Sign out").click();
  await expect(ida).toHaveURL("/sign-in");
});
