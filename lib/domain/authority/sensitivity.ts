export const SENSITIVITIES = ["normal", "private", "restricted", "highly_restricted"] as const;
export type Sensitivity = (typeof SENSITIVITIES)[number];
