import type { Page } from "@playwright/test";

const TOUCH_ID = {
  protocol: "ctap2",
  transport: "internal",
  hasResidentKey: true,
  hasUserVerification: true,
  isUserVerified: true,
} as const;

/** Chromium's virtual authenticator, which answers every prompt as its owner would. */
export async function attachAuthenticator(page: Page) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("WebAuthn.enable");
  const add = () => cdp.send("WebAuthn.addVirtualAuthenticator", { options: TOUCH_ID });
  let device = await add();
  return {
    /** Swaps it for one without the passkey, since with none at all a prompt only waits. Gives the way back. */
    async remove() {
      const { credentials } = await cdp.send("WebAuthn.getCredentials", device);
      await cdp.send("WebAuthn.removeVirtualAuthenticator", device);
      device = await add();
      return async () => {
        for (const credential of credentials)
          await cdp.send("WebAuthn.addCredential", { ...device, credential });
      };
    },
  };
}
