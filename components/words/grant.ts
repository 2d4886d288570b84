import { operations } from "@/lib/contracts/operations";
import type { GrantView } from "@/lib/contracts/views/authority";
import type { Who } from "@/lib/contracts/views/people";
import type { Day } from "@/lib/domain/agenda/time";
import { roleAllows } from "@/lib/domain/authority/access";
import { limitsCards } from "@/lib/domain/authority/sight";
import { counted } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import {
  abilitiesIn,
  type Ability,
  DECIDE_EFFECTS,
  DECIDE_PROPOSALS,
  EDIT_CASES,
  EDIT_TASKS,
  READ_CARDS,
  READ_NOTES,
  WRITE_NOTES,
} from "../access/abilities";
import { sayAction } from "./action";
import { sayFields } from "./fields";
import { inWords } from "./labels";
import { sayList } from "./list";
import { sayUntil } from "./time";

/** What a grant says, whether or not it has been given yet. */
export type Terms = Pick<
  GrantView,
  | "role"
  | "actions"
  | "targets"
  | "cards"
  | "fields"
  | "maxRisk"
  | "maxSensitivity"
  | "expiresAt"
  | "depth"
  | "standing"
> & { holder: Pick<Who, "kind"> };

/** `may` follows that word, and `limits` are whole sentences. */
export function sayGrant(terms: Terms, timeZone: string, today: Day): { may: string; limits: string[] } {
  const { role, standing, fields, expiresAt, depth } = terms;
  if (role === "owner") return { may: "see and do everything", limits: [] };
  const until = expiresAt ? `Until ${sayUntil(expiresAt, timeZone, today)}.` : "No end date.";
  if (standing) {
    const effect = inWords(standing.effect).toLowerCase();
    const where = limitsCards(terms.targets) ? `For ${sayCards(terms)}` : "For any task that allows it";
    return {
      may: `${effect} to “${standing.target}” without waiting for approval`,
      limits: [`${where}, and each request is recorded.`, until],
    };
  }

  const { abilities, strays } = abilitiesIn(actionsIn(terms));
  const touches = (on: Ability["on"]) => strays.length > 0 || abilities.some((ability) => ability.on === on);
  const places = [
    touches("cards") && sayCards(terms),
    (touches("notes") || terms.targets.folders) && sayNotes(terms),
  ].filter((place) => typeof place === "string");
  return {
    may: sayList([...sayAbilities(abilities, terms), ...strays.map(sayAction)]) || "do nothing",
    limits: [
      places.length > 0 && `On ${places.join(", and on ")}.`,
      fields && (fields.length > 0 ? `Sets only the ${sayList(sayFields(fields))}.` : "Sets no field."),
      RISKS[terms.maxRisk],
      SEES[terms.maxSensitivity],
      until,
      depth === 0 ? "Cannot be handed on." : `Can be handed on ${sayDepth(depth)}.`,
    ].filter((limit) => typeof limit === "string"),
  };
}

export function sayDepth(depth: number): string {
  return depth === 1 ? "once" : `${depth === 2 ? "twice" : counted(depth, "time")} in a row`;
}

const RISKS: Record<Terms["maxRisk"], string> = {
  low: "Low risk only.",
  medium: "Up to medium risk.",
  high: "Up to high risk.",
  restricted: "Up to high risk, and restricted risk on a card that is named here.",
};

const SEES: Record<Terms["maxSensitivity"], string> = {
  normal: "Nothing private.",
  private: "Includes what is private.",
  restricted: "Includes what is private, and what is restricted where named here.",
  highly_restricted: "Includes everything, however sensitive.",
};

function actionsIn({ role, actions, holder }: Terms): string[] {
  const all = role ? keysOf(operations).filter((name) => roleAllows(role, operations[name])) : actions;
  const idle: string[] = [
    ...keysOf(operations).filter(
      (name) => operations[name].needsNoGrant || operations[name].roles === "public",
    ),
    // Only a person decides an effect or a proposal, whatever a grant names.
    ...(holder.kind === "person" ? [] : [...DECIDE_EFFECTS.actions, ...DECIDE_PROPOSALS.actions]),
  ];
  return all.filter((action) => !idle.includes(action));
}

function sayAbilities(abilities: Ability[], { role, targets }: Terms): string[] {
  const words = new Map(abilities.map((ability) => [ability, ability.words]));
  const join = (first: Ability, second: Ability, both: string) => {
    if (words.has(first) && words.delete(second)) words.set(first, both);
  };
  join(READ_CARDS, READ_NOTES, "read cards and notes");
  join(EDIT_TASKS, EDIT_CASES, `make and edit ${role === "operator" ? "cases, to-dos and drafts" : "cards"}`);
  // The same actions go less far for a worker, and where no folder is named.
  if (role === "worker") words.set(EDIT_TASKS, "propose tasks");
  if (words.has(WRITE_NOTES) && role !== "operator" && !targets.folders)
    words.set(WRITE_NOTES, "write notes in the drafts folder or where a claimed task allows");
  return [...words.values()];
}

function sayCards({ targets, cards }: Terms): string {
  if (!limitsCards(targets)) return "every card";
  const { domains = [], cases = [], tasks = [] } = targets;
  const unseen = cases.length + tasks.length - cards.length;
  const parts = [
    ...(domains.length > 0 ? [`cards in ${sayList(domains.map(inWords), "or")}`] : []),
    ...cards.map(({ id, ref, title }) => `${ref} “${title}”${cases.includes(id) ? " with its tasks" : ""}`),
    ...(unseen > 0 ? [counted(unseen, "other card")] : []),
  ];
  return sayList(parts) || "no card";
}

function sayNotes({ targets: { folders } }: Terms): string {
  if (!folders) return "every note";
  const quoted = folders.map((folder) => `“${folder}”`);
  return folders.length > 0 ? `notes in ${sayList(quoted, "or")}` : "no note";
}
