import { usesScriptWithoutSpaces } from "../../search/terms";
import { distinct } from "../../values";
import type { IntakeItem } from "../item";
import type { CandidateCase, Entity, PlannerCase, PlannerContext, PlannerTask } from "../planner-context";
import { getEntityIndex } from "./entity-index";
import { splitWords } from "./grammar";
import { getItemTitleAndBody, subjectWithoutPrefixes } from "./item-text";
import { extractTopicStems, extractTopicWords, findDefiniteNounStems, stemWord } from "./topics";

/** How well an intake item's words match a case. */
export interface CaseMatch {
  card: PlannerCase;
  score: number;
  /** The word stems that the item shares with the case. `inTitle` has those that are in the case's title. */
  words: string[];
  inTitle: string[];
  /** True if any of the shared words is in the item's subject line. */
  isHeaded: boolean;
  /** False if the match rests on one word of a longer subject line, as between "Charity run" and "Print run". */
  isSure: boolean;
}

const MAX_SCANNED_CHARS = 3000;

/** Returns the cases that an item could be about, most likely first. `people` are those whom the item concerns. */
export function rankMatchingCases(
  cards: CandidateCase[],
  item: IntakeItem,
  people: Entity[],
  known?: PlannerContext,
): CaseMatch[] {
  if (cards.length === 0) return [];
  const topics = itemTopicStems(item, people, known);
  const subject = extractTopicStems(subjectWithoutPrefixes(item));
  const definite = findDefiniteNounStems(
    getItemTitleAndBody(item).slice(0, MAX_SCANNED_CHARS),
    nameWords(people),
  );
  const isTelling = (word: string) =>
    definite.has(word) || (subject.size === 1 && subject.has(word)) || usesScriptWithoutSpaces(word);
  return cards
    .flatMap((card) => {
      const inTitle = stemsInCommon(topics, card.title);
      const inTodos = stemsInCommon(topics, card.errands.map(taskTopicText).join("\n"));
      const elsewhere = stemsInCommon(topics, [card.summary.slice(0, 1000), ...card.subjects].join("\n"));
      const words = distinct([...inTitle, ...inTodos, ...elsewhere]);
      // One shared word is enough only if it is on a card, and the item treats it as known. A long item shares a word
      // with some to-do by chance.
      const onCards = [...inTitle, ...(topics.size > 20 ? [] : inTodos)];
      const isSure = words.length > 1 || onCards.some(isTelling);
      const isHeaded = words.some((word) => subject.has(word));
      const score = words.length + inTitle.length;
      return isSure || (isHeaded && inTitle.length > 0)
        ? { card, words, inTitle, isHeaded, isSure, score }
        : [];
    })
    .sort((a, b) => b.score - a.score);
}

/** Returns the stems of an item's topics. A person's name is none, since it would match all of their cases. */
export function itemTopicStems(item: IntakeItem, people: Entity[], known?: PlannerContext): Set<string> {
  const names = nameWords([...people, { name: "", aliases: known?.owner.names ?? [] }]);
  const text = getItemTitleAndBody(item).slice(0, MAX_SCANNED_CHARS);
  const { byName, byFirstName, bySurname } = getEntityIndex(known?.entities ?? []);
  const capitalised = new Set(splitWords(text.match(/\p{Lu}\p{L}+/gu)?.join(" ") ?? ""));
  const isName = (word: string) =>
    names.has(word) ||
    byFirstName.has(word) ||
    byName.get(word)?.[0]?.kind === "person" ||
    (bySurname.has(word) && capitalised.has(word));
  return new Set(
    extractTopicWords(text)
      .filter((word) => !isName(word))
      .map(stemWord),
  );
}

function nameWords(people: Pick<Entity, "name" | "aliases">[]): Set<string> {
  return new Set(splitWords(people.flatMap(({ name, aliases }) => [name, ...aliases]).join(" ")));
}

export function stemsInCommon(topics: Set<string>, text: string): string[] {
  return [...extractTopicStems(text)].filter((stem) => topics.has(stem));
}

export function taskTopicText({ title, wait }: Pick<PlannerTask, "title" | "wait">): string {
  return `${title}\n${wait?.on ?? ""}`;
}
