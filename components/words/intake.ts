import type { CardName } from "@/lib/contracts/views/cards";
import type { IntakeChannel } from "@/lib/domain/routing/item";
import { PLANNED_LANES } from "@/lib/domain/routing/plan";
import { inWords, LANE } from "./labels";

export const CHANNEL: Record<IntakeChannel, string> = {
  voice: "Voice note",
  mail: "Mail",
  calendar: "Calendar",
  meeting: "Meeting",
  capture: "Capture",
};

export const PLANNED_LANE = PLANNED_LANES.map((lane): [string, string] => [lane, LANE[lane]]);

export function domainChoices(domains: string[]): [string, string][] {
  return domains.map((name) => [name, inWords(name)]);
}

export function cardChoices(cards: CardName[]): [string, string][] {
  return [...new Map(cards.map(({ id, ref, title }) => [id, `${ref} ${title}`]))];
}
