import { expect, type Locator, type Page } from "@playwright/test";
import { button, link, region } from "./screen";

export const dragAnnouncement = (page: Page) => page.locator("[id^=DndLiveRegion]");

async function pointAt(page: Page, target: Locator, down: number): Promise<void> {
  const { x, y, width, height } = (await target.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height * down, { steps: 10 });
}

/** Takes the card by pointer and holds it over a lane, just below one of its cards if that is named. */
export async function holdCardOverLane(
  page: Page,
  title: string,
  lane: string,
  below?: string,
): Promise<void> {
  await link(page, title).hover();
  await page.mouse.down();
  if (below) await pointAt(page, region(page, lane).getByRole("listitem").filter({ hasText: below }), 1);
  else await pointAt(page, region(page, lane), 0.5);
  await expect(dragAnnouncement(page)).toContainText(below ? `${lane}, below ${below}` : lane);
}

export async function dropCard(page: Page): Promise<void> {
  await page.mouse.up();
  await expect(dragAnnouncement(page)).toContainText("Put down");
  // dnd-kit swallows clicks for a moment, so that a drop does not open the card.
  await page.waitForFunction(() => {
    let heard = false;
    const probe = document.head.appendChild(document.createElement("meta"));
    probe.onclick = () => (heard = true);
    probe.click();
    probe.remove();
    return heard;
  });
}

export async function dragCardToLane(...move: Parameters<typeof holdCardOverLane>): Promise<void> {
  await holdCardOverLane(...move);
  await dropCard(move[0]);
}

/** Presses a key, and waits to hear what it did. */
export async function pressAndExpectAnnouncement(page: Page, key: string, words: string): Promise<void> {
  await page.keyboard.press(key);
  await expect(dragAnnouncement(page)).toHaveText(words);
}

export async function pickUpCardByKeyboard(page: Page, ref: string, words: string): Promise<void> {
  await button(page, `Move ${ref}`).focus();
  await pressAndExpectAnnouncement(page, "Space", words);
  // dnd-kit starts listening for keys on a timer of no length, so let one such timer pass.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}
