import { usesScriptWithoutSpaces } from "../../search/terms";
import { distinct } from "../../values";
import type { IntakeItem } from "../item";
import type { CandidateCase, Entity, PlannerCase, PlannerTask } from "../planner-context";
import { getItemTitleAndBody, subjectWithoutPrefixes } from "./item-text";
import { findDefiniteNounStems, extractTopicStems } from "./topics";
import { FAMILY_NICKNAMES, ACTION_VERBS } from "./word-lists";

/** How well an intake item's words match a case. */
export interface CaseMatch {
  card: PlannerCase;
  score: number;
  /** The word stems that the item shares with the case. `inTitle` has those that are in the case's title. */
  words: string[];
  inTitle: string[];
  /** True if any of the shared words is in the item's subject line. */
  isHeaded: boolean;
}

const MAX_SCANNED_CHARS = 3000;

/**
 * Returns the cases that an intake item could be about, most likely first. `people` are those whom the item mentions.
 */
export function rankMatchingCases(cards: CandidateCase[], item: IntakeItem, people: Entity[]): CaseMatch[] {
  if (cards.length === 0) return [];
  const topics = itemTopicStems(item, people);
  const familiar = findDefiniteNounStems(
    getItemTitleAndBody(item).slice(0, MAX_SCANNED_CHARS),
    nameStems(people),
  );
  const subject = extractTopicStems(subjectWithoutPrefixes(item));
  return cards
    .flatMap((card) => {
      const inTitle = stemsInCommon(topics, card.title);
      const rest = [card.summary.slice(0, 1000), ...card.subjects, ...card.errands.map(taskTopicText)].join(
        "\n",
      );
      const words = distinct([...inTitle, ...stemsInCommon(topics, rest)]);
      // One shared word is enough only if the item treats it as known ("the report"). In a long item, the word must
      // also be in the case's title.
      const telling = topics.size > 20 ? inTitle : words;
      if (words.length < 2 && !telling.some((word) => familiar.has(word) || usesScriptWithoutSpaces(word)))
        return [];
      const isHeaded = words.some((word) => subject.has(word));
      return { card, words, inTitle, isHeaded, score: words.length + inTitle.length };
    })
    .sort((a, b) => b.score - a.score);
}

/**
 * Returns the stems of an item's topic words. People's names are excluded, as they would match all of a person's
 * cases.
 */
export function itemTopicStems(item: IntakeItem, people: Entity[]): Set<string> {
  const names = nameStems(people);
  return new Set(
    [...extractTopicStems(getItemTitleAndBody(item).slice(0, MAX_SCANNED_CHARS))].filter(
      (stem) => !names.has(stem),
    ),
  );
}

export function stemsInCommon(topics: Set<string>, text: string): string[] {
  return [...extractTopicStems(text)].filter((stem) => topics.has(stem));
}

/** Returns a task's title and wait without the leading verb, so that "book a hall" does not match "book a flight". */
export function taskTopicText({ title, wait }: Pick<PlannerTask, "title" | "wait">): string {
  return `${title.replace(/^\S+/, (word) => (ACTION_VERBS.has(word.toLowerCase()) ? "" : word))}\n${wait?.on ?? ""}`;
}

function nameStems(people: Entity[]): Set<string> {
  return extractTopicStems(
    [...FAMILY_NICKNAMES, ...people.flatMap(({ name, aliases }) => [name, ...aliases])].join(" "),
  );
}
