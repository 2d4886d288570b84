import type { Page } from "@playwright/test";

/**
 * Script for a page: resolves with `Date.now()` once a frame that meets the condition has been painted.
 * As text, since tsx adds helpers to a function that the page does not have.
 */
export function paintScript(condition: string): string {
  return `void (window.painted = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
      if (!(${condition})) return;
      watcher.disconnect();
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(Date.now());
      requestAnimationFrame(() => channel.port2.postMessage(null));
    });
    watcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }))`;
}

export const holds = (selector: string) => `document.querySelector(${JSON.stringify(selector)})`;

export async function whenPainted(page: Page, condition: string): Promise<{ painted: Promise<number> }> {
  await page.evaluate(paintScript(condition));
  return { painted: page.evaluate<number>("window.painted") };
}
