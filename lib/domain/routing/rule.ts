import type { Sensitivity } from "../authority/sensitivity";
import { fold, isUnspaced } from "../search/terms";
import { keysOf } from "../values";
import type { Priority } from "../work/card";
import { noteName } from "../work/note-ref";
import type { IntakeChannel } from "./item";
import type { PlannedLane } from "./plan";

export const RULE_STATES = [
  /** Docket saw the same correction twice. It does nothing until the owner confirms its wording. */
  "proposed",
  "active",
  /** Kept, so that it is not proposed again. */
  "declined",
] as const;

/** Every condition that is given must hold. */
export interface When {
  channel?: IntakeChannel;
  /** An address, or `@example.com` for everybody there. */
  sender?: string;
  /** The path of the note of somebody whom the item is from or about. */
  person?: string;
  /** A word or phrase in its title or text. */
  words?: string;
}

export interface Then {
  domain?: string;
  lane?: PlannedLane;
  priority?: Priority;
  sensitivity?: Sensitivity;
  caseId?: string;
  /** The path of the note of whoever the sender, or the words, mean. */
  person?: string;
}

export interface Rule {
  id: string;
  when: When;
  then: Then;
}

/** What a rule is tried against. */
export interface Cues {
  channel: IntakeChannel;
  /** An address, in lower case. */
  sender: string | undefined;
  people: string[];
  /** The item's title and own words. */
  text: string;
}

/** For each outcome, the most specific rule that applies and sets it. Of two equals, the later wins. */
export function rulingOn(
  rules: Rule[],
  cues: Cues,
): { [K in keyof Then]?: { value: NonNullable<Then[K]>; rule: Rule } } {
  const text = rules.some(({ when }) => when.words) ? spaced(cues.text) : "";
  const applying = rules
    .filter(({ when }) => applies(when, cues, text))
    .sort((a, b) => specificity(a.when) - specificity(b.when));
  return Object.fromEntries(
    applying.flatMap((rule) => keysOf(rule.then).map((field) => [field, { value: rule.then[field], rule }])),
  );
}

function applies({ channel, sender, person, words }: When, cues: Cues, text: string): boolean {
  const from = sender?.toLowerCase();
  return (
    (!channel || channel === cues.channel) &&
    (!from || (from.startsWith("@") ? cues.sender?.endsWith(from) === true : cues.sender === from)) &&
    (!person || cues.people.includes(person)) &&
    (!words || text.includes(isUnspaced(words) ? spaced(words).trim() : spaced(words)))
  );
}

/** More conditions first; then an address before a person, a person before words, those before a company, and a channel last. */
export function specificity(when: When): number {
  const { channel, sender, person, words } = when;
  const kinds = [channel, sender?.startsWith("@"), words, person, sender && !sender.startsWith("@")];
  return (
    32 * keysOf(when).length + kinds.reduce<number>((sum, kind, place) => sum + (kind ? 2 ** place : 0), 0)
  );
}

function spaced(text: string): string {
  return ` ${fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
}

/** The one wording, which is what the owner confirms. `caseName` is the ref and title of the case that it names. */
export function wordingOf({ when, then }: Omit<Rule, "id">, caseName = "that case"): string {
  const conditions = [
    when.sender &&
      (when.sender.startsWith("@") ? `is from anybody at ${when.sender.slice(1)}` : `is from ${when.sender}`),
    when.person && `concerns ${noteName(when.person)}`,
    when.words && `says “${when.words}”`,
  ].filter(Boolean);
  const outcomes = [
    then.person && `take that to mean ${noteName(then.person)}`,
    then.caseId && `add it to ${caseName}`,
    then.domain && `file it under ${then.domain}`,
    then.lane && `open its case in ${LANE_WORDS[then.lane]}`,
    then.priority && `give it priority ${then.priority}`,
    then.sensitivity && `mark it as ${then.sensitivity.replace("_", " ")}`,
  ].filter(Boolean);
  const item = when.channel ? ITEM_WORDS[when.channel] : "an item";
  return `When ${item} ${conditions.join(" and ") || "arrives"}, ${outcomes.join(" and ")}.`;
}

export const ITEM_WORDS: Record<IntakeChannel, string> = {
  voice: "a voice note",
  mail: "a mail",
  calendar: "a calendar event",
  meeting: "a meeting",
  capture: "a capture",
};

const LANE_WORDS: Record<PlannedLane, string> = {
  todo: "To do",
  doing: "Doing",
  waiting: "Waiting",
  someday: "Someday",
};
