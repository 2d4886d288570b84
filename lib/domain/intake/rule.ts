import type { Sensitivity } from "../grants/sensitivity";
import { foldCaseAndAccents, usesScriptWithoutSpaces } from "../search/terms";
import { keysOf } from "../values";
import type { Priority } from "../work/card";
import { noteNameFromPath } from "../work/note-ref";
import { CHANNEL_TRAITS } from "./channels";
import type { IntakeChannel } from "./item";
import type { IntakePlanLane } from "./plan";

export const INTAKE_RULE_STATES = [
  /** Docket proposed the rule after seeing the same correction twice. It has no effect until the owner confirms it. */
  "proposed",
  "active",
  /** The owner declined or removed the rule. It is kept so that it is not proposed again. */
  "declined",
] as const;

/** The conditions of an intake rule. All of those that are set must match. */
export interface RuleConditions {
  channel?: IntakeChannel;
  /** The sender's email address, or `@example.com` to match everybody at that domain. */
  sender?: string;
  /** The note path of a person whom the item is from or about. */
  person?: string;
  /** A word or phrase that must appear in the item's title or text. */
  words?: string;
}

export interface RuleActions {
  domain?: string;
  lane?: IntakePlanLane;
  priority?: Priority;
  sensitivity?: Sensitivity;
  caseId?: string;
  /** The note path of the person that the matched sender or words refer to. */
  person?: string;
}

export interface IntakeRule {
  id: string;
  when: RuleConditions;
  then: RuleActions;
}

/** The facts about an intake item that rules are matched against. */
export interface RuleMatchInput {
  channel: IntakeChannel;
  /** The sender's email address, in lower case. */
  sender: string | undefined;
  people: string[];
  /** The item's title and body, without quoted replies or signature. */
  text: string;
}

/**
 * Returns, for each field that intake rules can set, the value from the most specific matching rule. If two rules are
 * equally specific, the later one wins.
 */
export function evaluateIntakeRules(
  rules: IntakeRule[],
  cues: RuleMatchInput,
): { [K in keyof RuleActions]?: { value: NonNullable<RuleActions[K]>; rule: IntakeRule } } {
  const text = rules.some(({ when }) => when.words) ? normaliseForWordMatch(cues.text) : "";
  const applying = rules
    .filter(({ when }) => ruleMatches(when, cues, text))
    .sort((a, b) => ruleSpecificity(a.when) - ruleSpecificity(b.when));
  return Object.fromEntries(
    applying.flatMap((rule) => keysOf(rule.then).map((field) => [field, { value: rule.then[field], rule }])),
  );
}

function ruleMatches(
  { channel, sender, person, words }: RuleConditions,
  cues: RuleMatchInput,
  text: string,
): boolean {
  const from = sender?.toLowerCase();
  return (
    (!channel || channel === cues.channel) &&
    (!from || (from.startsWith("@") ? cues.sender?.endsWith(from) === true : cues.sender === from)) &&
    (!person || cues.people.includes(person)) &&
    (!words ||
      text.includes(
        usesScriptWithoutSpaces(words) ? normaliseForWordMatch(words).trim() : normaliseForWordMatch(words),
      ))
  );
}

/**
 * Scores how specific a rule is. More conditions score higher. Ties are ranked by kind of condition, from highest to
 * lowest: email address, person, words, email domain, channel.
 */
export function ruleSpecificity(when: RuleConditions): number {
  const { channel, sender, person, words } = when;
  const kinds = [channel, sender?.startsWith("@"), words, person, sender && !sender.startsWith("@")];
  return (
    32 * keysOf(when).length + kinds.reduce<number>((sum, kind, place) => sum + (kind ? 2 ** place : 0), 0)
  );
}

function normaliseForWordMatch(text: string): string {
  return ` ${foldCaseAndAccents(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
}

/**
 * Describes an intake rule in a sentence, which is the text that the owner confirms. `caseName` is the ref and title
 * of the rule's case.
 */
export function formatIntakeRule({ when, then }: Omit<IntakeRule, "id">, caseName = "that case"): string {
  const conditions = [
    when.sender &&
      (when.sender.startsWith("@") ? `is from anybody at ${when.sender.slice(1)}` : `is from ${when.sender}`),
    when.person && `concerns ${noteNameFromPath(when.person)}`,
    when.words && `says “${when.words}”`,
  ].filter(Boolean);
  const outcomes = [
    then.person && `take that to mean ${noteNameFromPath(then.person)}`,
    then.caseId && `add it to ${caseName}`,
    then.domain && `file it under ${then.domain}`,
    then.lane && `open its case in ${PLAN_LANE_LABELS[then.lane]}`,
    then.priority && `give it priority ${then.priority}`,
    then.sensitivity && `mark it as ${then.sensitivity.replace("_", " ")}`,
  ].filter(Boolean);
  const item = when.channel ? CHANNEL_TRAITS[when.channel].noun : "an item";
  return `When ${item} ${conditions.join(" and ") || "arrives"}, ${outcomes.join(" and ")}.`;
}

const PLAN_LANE_LABELS: Record<IntakePlanLane, string> = {
  todo: "To do",
  doing: "Doing",
  waiting: "Waiting",
  someday: "Someday",
};
