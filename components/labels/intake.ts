import type { IntakeChannel } from "@/lib/domain/intake/item";
import { INTAKE_PLAN_LANES } from "@/lib/domain/intake/plan";
import { LANE_LABELS } from "./labels";

export const INTAKE_CHANNEL_LABELS: Record<IntakeChannel, string> = {
  voice: "Voice note",
  mail: "Mail",
  calendar: "Calendar",
  meeting: "Meeting",
  capture: "Capture",
};

export const NEW_CASE_LANE_OPTIONS = INTAKE_PLAN_LANES.map((lane): [string, string] => [
  lane,
  LANE_LABELS[lane],
]);
