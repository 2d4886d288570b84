import { isAtLeastOnScale } from "../values";

export const SENSITIVITIES = ["normal", "private", "restricted", "highly_restricted"] as const;
export type Sensitivity = (typeof SENSITIVITIES)[number];

/**
 * Whether a change lowers the sensitivity. Only the owner may do that, in the browser, and with a passkey if they have
 * one.
 */
export function isSensitivityLowered(from: Sensitivity, to: Sensitivity): boolean {
  return !isAtLeastOnScale(SENSITIVITIES, to, from);
}
