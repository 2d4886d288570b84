import { greatest } from "../values";

export const RISKS = ["low", "medium", "high", "restricted"] as const;
export type Risk = (typeof RISKS)[number];

export const EFFECTS: Record<Risk, readonly string[]> = {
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

/** Those that the owner has added. */
export type OwnEffects = Record<string, Risk>;

/** An unknown name is high risk, so that inventing one gains nothing. */
export function riskOfEffect(effect: string, own: OwnEffects): Risk {
  return builtInRisk(effect) ?? (Object.hasOwn(own, effect) ? own[effect] : undefined) ?? "high";
}

export function builtInRisk(effect: string): Risk | undefined {
  return RISKS.find((risk) => EFFECTS[risk].includes(effect));
}

export function riskOfEffects(effects: readonly string[], own: OwnEffects): Risk {
  return greatest(RISKS, "low", ...effects.map((effect) => riskOfEffect(effect, own)));
}
