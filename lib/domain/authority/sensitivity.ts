import { atLeast } from "../values";

export const SENSITIVITIES = ["normal", "private", "restricted", "highly_restricted"] as const;
export type Sensitivity = (typeof SENSITIVITIES)[number];

/** Only the owner lowers it, in the browser, and with a passkey if they have one. */
export function isLowered(from: Sensitivity, to: Sensitivity): boolean {
  return !atLeast(SENSITIVITIES, to, from);
}
