import { maxOnScale } from "../values";

export const RISK_LEVELS = ["low", "medium", "high", "restricted"] as const;
export type Risk = (typeof RISK_LEVELS)[number];

export const BUILT_IN_EFFECTS_BY_RISK: Record<Risk, readonly string[]> = {
  low: ["read", "draft"],
  medium: ["edit_notes", "edit_code"],
  high: [
    "merge",
    "deploy",
    "restart",
    "publish",
    "send",
    "purchase",
    "delete",
    "migrate",
    "configure_production",
  ],
  restricted: ["change_credentials", "change_privacy"],
};

/** The effects that the owner has defined, each with its risk level. */
export type CustomEffectRisks = Record<string, Risk>;

/** An unknown effect counts as high risk, so inventing a name cannot avoid approval. */
export function riskOfEffect(effect: string, own: CustomEffectRisks): Risk {
  return riskOfBuiltInEffect(effect) ?? (Object.hasOwn(own, effect) ? own[effect] : undefined) ?? "high";
}

export function riskOfBuiltInEffect(effect: string): Risk | undefined {
  return RISK_LEVELS.find((risk) => BUILT_IN_EFFECTS_BY_RISK[risk].includes(effect));
}

export function highestEffectRisk(effects: readonly string[], own: CustomEffectRisks): Risk {
  return maxOnScale(RISK_LEVELS, "low", ...effects.map((effect) => riskOfEffect(effect, own)));
}
