import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

async function prepareAxe(page: Page): Promise<AxeBuilder> {
  // Left to itself, the builder sends its megabyte of source to the page twice for every run.
  const isLoaded = await page.evaluate(() => "axe" in window);
  return (
    new AxeBuilder({ page, axeSource: isLoaded ? "// Already loaded" : undefined })
      // Every rule still runs, but the elements that pass are not described.
      .options({ resultTypes: ["violations"] })
      // There are no frames, and the default mode opens a further page for each run.
      .setLegacyMode()
  );
}

export async function audit(page: Page, screen: string): Promise<void> {
  await expect(page.getByText(/^(Loading|Checking)…$/)).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = await prepareAxe(page);
    // Only colours differ in the dark.
    if (colorScheme === "light") axe.withTags(WCAG_22_AA);
    else axe.withRules(["color-contrast", "link-in-text-block"]);
    const faults = (await axe.analyze()).violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect.soft(faults, `${screen}, ${colorScheme}`).toEqual([]);
  }
}
