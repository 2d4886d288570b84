import type { Page } from "@playwright/test";
import { SETTINGS_PAGES } from "../components/settings/pages";
import { expectOk } from "../tests/support/server";
import { sampleOf } from "../tests/support/sweep";
import { audit } from "./support/axe";
import { button, goTo, signIn, visit } from "./support/screen";
import { expect, signedOutTest, test } from "./support/test";

const demo = test.extend({ isDemo: true });

/** Opens every preview, packet and folded form. */
async function unfold(page: Page): Promise<void> {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await page.locator("details:not([open])").evaluateAll((all) =>
    Promise.all(
      all.map(
        (one) =>
          new Promise((done) => {
            one.addEventListener("toggle", () => requestAnimationFrame(() => requestAnimationFrame(done)));
            one.setAttribute("open", "");
          }),
      ),
    ),
  );
}

const ADDRESSES = [
  ...["/", "/review?task=T-9", "/review?task=T-10", "/review?task=T-21"],
  ...[
    "/board",
    "/board?view=tasks",
    "/board?view=tasks&q=site",
    "/board?card=C-7",
    "/board?view=tasks&card=T-14",
  ],
  ...["/t/T-9", "/c/C-8", "/c/C-9"],
  ...["/leases", "/metrics", "/access", "/reference", "/inbox", "/inbox?view=ideas", "/activity"],
  ...["/welcome", ...Object.keys(SETTINGS_PAGES).map((name) => `/settings/${name}`)],
  ...["/week", "/week/review"],
  ...["today", "anytime", "cases", "waiting", "lists", "someday"].map((view) => `/week?view=${view}`),
  ...["/vault", "/vault?q=ferries", "/vault?view=check", "/vault?view=writes", "/vault/Projects/Kitchen.md"],
];

demo("the screens meet WCAG 2.2 AA, and fit a phone", async ({ page }) => {
  const addresses = sampleOf(ADDRESSES, 4);
  demo.setTimeout(addresses.length * 30_000);
  for (const address of addresses) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await unfold(await visit(page, address));
    await audit(page, address);
    await page.setViewportSize({ width: 390, height: 844 });
    const tooWide = await page
      .locator("html, main, [role=dialog]")
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName));
    expect.soft(tooWide, address).toEqual([]);
  }
});

const STATES = [
  "sign-in",
  "first run",
  "an empty screen",
  "the note picker",
  "notes offered in a summary",
  "handing over",
  "Appointment",
  "Budgets",
  "Track time",
  "capture",
  "a repeat",
  "a step of the review",
  "giving a grant",
  "a standing permission",
  "all agents paused",
  "a selection",
  "a selection's menu",
  "the palette",
  "the keys",
  "a phone",
  "more screens",
  "the server gone",
] as const;
const SAMPLED_STATES = sampleOf([...STATES], 5);

/** Every run reaches every state, but only the soak audits them all. */
async function auditIfSampled(page: Page, state: (typeof STATES)[number]): Promise<void> {
  if (SAMPLED_STATES.includes(state)) await audit(page, state);
}

signedOutTest("signing in, the first run and the dialogs meet WCAG 2.2 AA", async ({ page, docket }) => {
  await page.goto("/sign-in");
  await auditIfSampled(page, "sign-in");
  await auditIfSampled(await signIn(page, docket.signInUrl), "first run");
  await goTo(page, "Review");
  await auditIfSampled(page, "an empty screen");

  await docket.key("POST", "/tasks", { title: "Choose a hedge" });
  await visit(page, "/t/T-1");
  await button(page, "Link a note").click();
  await expect(page.getByRole("button", { name: "Garden" })).toBeVisible();
  await auditIfSampled(page, "the note picker");
  await page.keyboard.press("Escape");
  await page.getByText("Add a summary…").click();
  await page.keyboard.type("[[");
  await expect(page.getByRole("option", { name: "Garden" })).toBeVisible();
  await auditIfSampled(page, "notes offered in a summary");
  await page.keyboard.press("Escape");
  await button(page, "Hand to an agent").click();
  await button(page, "Research").click();
  await auditIfSampled(page, "handing over");
});

demo("the dialogs of planning, and the weekly review, meet WCAG 2.2 AA", async ({ page }) => {
  await visit(page, "/week");
  for (const opener of ["Appointment", "Budgets", "Track time"] as const) {
    await button(page, opener).click();
    await unfold(page);
    await auditIfSampled(page, opener);
    await page.keyboard.press("Escape");
  }
  await page.keyboard.press("c");
  await page.keyboard.type("Call Sam 3/4 #work @phone");
  await auditIfSampled(page, "capture");
  await visit(page, "/t/T-25");
  await page.getByRole("button", { name: /^Repeats/ }).click();
  await auditIfSampled(page, "a repeat");
  await visit(page, "/week/review");
  await button(page, "Full review").click();
  await button(page, "Someday").click();
  await expect(button(page, "Keep").first()).toBeVisible();
  await auditIfSampled(page, "a step of the review");
});

test("the dialogs and banners of Access meet WCAG 2.2 AA", async ({ page, docket, owner }) => {
  await docket.agent("Scout");
  await expectOk(owner("POST", "/tasks", { title: "Choose a hedge" }));
  await expectOk(owner("PATCH", "/settings", { agentsPaused: true }));
  await visit(page, "/access");
  await button(page, "Give a grant").click();
  await button(page, "Comment").click();
  await page.getByLabel("Or on these cases and tasks").fill("hedge");
  await page.getByRole("button", { name: "Choose a hedge" }).click();
  await unfold(page);
  await auditIfSampled(page, "giving a grant");
  await page.keyboard.press("Escape");
  await button(page, "Standing permission…").click();
  await page.getByLabel("Destination").fill("staging");
  await auditIfSampled(page, "a standing permission");
  await page.keyboard.press("Escape");
  await auditIfSampled(page, "all agents paused");
});

demo(
  "the palette, a selection, the keys and a lost server meet WCAG 2.2 AA",
  async ({ page, docket, expectedErrors }) => {
    demo.slow();
    expectedErrors.push(/net::ERR_/);
    await visit(page, "/board");
    for (const key of ["j", "x"]) await page.keyboard.press(key);
    await auditIfSampled(page, "a selection");
    for (const [key, name] of [
      ["p", "a selection's menu"],
      ["Control+k", "the palette"],
      ["?", "the keys"],
    ] as const) {
      await page.keyboard.press(key);
      await expect(page.getByRole("dialog")).toBeVisible();
      await auditIfSampled(page, name);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog")).toBeHidden();
    }
    await page.setViewportSize({ width: 390, height: 844 });
    await auditIfSampled(page, "a phone");
    await button(page, "More screens").click();
    await auditIfSampled(page, "more screens");
    await page.keyboard.press("Escape");
    await docket.stop();
    await expect(page.getByText("Docket is not answering")).toBeVisible();
    await auditIfSampled(page, "the server gone");
  },
);
