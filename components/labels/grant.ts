import { operations } from "@/lib/contracts/operations";
import type { GrantView } from "@/lib/contracts/views/auth";
import type { ParticipantSummary } from "@/lib/contracts/views/people";
import type { Day } from "@/lib/domain/agenda/time";
import type { Role } from "@/lib/domain/auth/actor";
import { roleAllowsOperation } from "@/lib/domain/grants/operation-access";
import { isForNamedCards, hasCardTargets } from "@/lib/domain/grants/visibility";
import { formatCount } from "@/lib/domain/text";
import { keysOf } from "@/lib/domain/values";
import {
  groupActionsIntoAbilities,
  type GrantAbility,
  DECIDE_EFFECTS_ABILITY,
  DECIDE_PROPOSALS_ABILITY,
  EDIT_CASES_ABILITY,
  EDIT_TASKS_ABILITY,
  READ_CARDS_ABILITY,
  READ_NOTES_ABILITY,
  WRITE_NOTES_ABILITY,
} from "../grants/abilities";
import { describeGrantAction } from "./action";
import { toCardFieldLabels } from "./fields";
import { humaniseName, joinWords } from "./labels";
import { formatExpiryTime } from "./time";

/** The fields needed to describe a grant, whether it has been issued or is still being drafted. */
export type GrantTerms = Pick<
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
> & { holder: Pick<ParticipantSummary, "kind"> };

/**
 * Describes a grant in plain language. `may` is a phrase to follow the word "may", and `limits` are whole
 * sentences.
 */
export function describeGrantTerms(
  terms: GrantTerms,
  timeZone: string,
  today: Day,
): { may: string; limits: string[] } {
  const { role, standing, fields, expiresAt, depth } = terms;
  if (role === "owner") return { may: "see and do everything", limits: [] };
  const until = expiresAt ? `Until ${formatExpiryTime(expiresAt, timeZone, today)}.` : "No end date.";
  if (standing) {
    const effect = humaniseName(standing.effect).toLowerCase();
    const where = hasCardTargets(terms.targets)
      ? `For ${describeCardScope(terms)}`
      : "For any task that allows it";
    return {
      may: `${effect} to “${standing.target}” without waiting for approval`,
      limits: [`${where}, and each request is recorded.`, until],
    };
  }

  const { abilities, strays } = groupActionsIntoAbilities(listEffectiveActions(terms));
  const touches = (on: GrantAbility["on"]) =>
    strays.length > 0 || abilities.some((ability) => ability.on === on);
  const places = [
    touches("cards") && describeCardScope(terms),
    (touches("notes") || terms.targets.folders) && describeNoteScope(terms),
  ].filter((place) => typeof place === "string");
  return {
    may:
      joinWords([...describeAbilities(abilities, terms), ...strays.map(describeGrantAction)]) || "do nothing",
    limits: [
      places.length > 0 && `On ${places.join(", and on ")}.`,
      fields &&
        (fields.length > 0 ? `Sets only the ${joinWords(toCardFieldLabels(fields))}.` : "Sets no field."),
      RISK_LIMIT_SENTENCES[terms.maxRisk],
      (terms.maxSensitivity === "normal" && role && PRIVATE_ACCESS_BY_ROLE[role]) ||
        SENSITIVITY_LIMIT_SENTENCES[terms.maxSensitivity],
      until,
      depth === 0 ? "Cannot be handed on." : `Can be handed on ${formatDelegationDepth(depth)}.`,
    ].filter((limit) => typeof limit === "string"),
  };
}

export function formatDelegationDepth(depth: number): string {
  return depth === 1 ? "once" : `${depth === 2 ? "twice" : formatCount(depth, "time")} in a row`;
}

const RISK_LIMIT_SENTENCES: Record<GrantTerms["maxRisk"], string> = {
  low: "Low risk only.",
  medium: "Up to medium risk.",
  high: "Up to high risk.",
  restricted: "Up to high risk, and restricted risk on a task that is named here.",
};

const SENSITIVITY_LIMIT_SENTENCES: Record<GrantTerms["maxSensitivity"], string> = {
  normal: "Nothing private.",
  private: "Includes what is private.",
  restricted: "Includes what is private, and what is restricted where named here.",
  highly_restricted: "Includes everything, however sensitive.",
};

const PRIVATE_ACCESS_BY_ROLE: Partial<Record<Role, string>> = {
  worker: "Nothing private, but for a task that is ready for them, and its notes while they hold it.",
  reviewer: "Nothing private, but for a task that awaits their review, and its notes.",
};

function listEffectiveActions({ role, actions, holder }: GrantTerms): string[] {
  const all = role
    ? keysOf(operations).filter((name) => roleAllowsOperation(role, operations[name]))
    : actions;
  const idle: string[] = [
    ...keysOf(operations).filter(
      (name) => operations[name].needsNoGrant || operations[name].roles === "public",
    ),
    // Only a person can decide an effect request or a proposal, even if an agent's grant lists those actions.
    ...(holder.kind === "person"
      ? []
      : [...DECIDE_EFFECTS_ABILITY.actions, ...DECIDE_PROPOSALS_ABILITY.actions]),
  ];
  return all.filter((action) => !idle.includes(action));
}

function describeAbilities(abilities: GrantAbility[], { role, targets }: GrantTerms): string[] {
  const words = new Map(abilities.map((ability) => [ability, ability.words]));
  const join = (first: GrantAbility, second: GrantAbility, both: string) => {
    if (words.has(first) && words.delete(second)) words.set(first, both);
  };
  join(READ_CARDS_ABILITY, READ_NOTES_ABILITY, "read cards and notes");
  join(
    EDIT_TASKS_ABILITY,
    EDIT_CASES_ABILITY,
    `make and edit ${role === "operator" ? "cases, to-dos and drafts" : "cards"}`,
  );
  // The same actions allow less for a worker, and for a grant that names no folder, so their wording is
  // narrower.
  if (role === "worker") words.set(EDIT_TASKS_ABILITY, "propose tasks");
  if (words.has(WRITE_NOTES_ABILITY) && role !== "operator" && !targets.folders)
    words.set(WRITE_NOTES_ABILITY, "write notes in the drafts folder or where a claimed task allows");
  return [...words.values()];
}

function describeCardScope({ targets, cards }: GrantTerms): string {
  if (!hasCardTargets(targets)) return "every card";
  const { domains = [], cases = [], tasks = [] } = targets;
  const unseen = cases.length + tasks.length - cards.length;
  const parts = [
    ...(domains.length > 0 ? [`cards in ${joinWords(domains.map(humaniseName), "or")}`] : []),
    ...cards.map(({ id, ref, title }) => `${ref} “${title}”${cases.includes(id) ? " with its tasks" : ""}`),
    ...(unseen > 0 ? [formatCount(unseen, "other card")] : []),
  ];
  return joinWords(parts) || "no card";
}

function describeNoteScope({ targets, maxSensitivity }: GrantTerms): string {
  const { folders } = targets;
  if (!folders)
    return isForNamedCards(targets) && maxSensitivity !== "normal"
      ? "every note that is not private"
      : "every note";
  const quoted = folders.map((folder) => `“${folder}”`);
  return folders.length > 0 ? `notes in ${joinWords(quoted, "or")}` : "no note";
}
