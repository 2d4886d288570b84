import { isUnspaced } from "../../search/terms";
import { distinct } from "../../values";
import type { Item } from "../item";
import type { Candidate, Entity, KnownCase, KnownTask } from "../knowledge";
import { ownWords, subjectOf } from "./own-words";
import { familiarIn, stemsOf } from "./topics";
import { KIN, VERBS } from "./words";

/** How well an item's words fit a case. */
export interface Fit {
  card: KnownCase;
  score: number;
  /** The words that it shares with the case, and those of them that are in its title. */
  words: string[];
  inTitle: string[];
  /** Its subject line is among what fits. */
  isHeaded: boolean;
}

const READ = 3000;

/** The cases that the item could be about, the likeliest first. `people` are those whom it names. */
export function fitsOf(cards: Candidate[], item: Item, people: Entity[]): Fit[] {
  if (cards.length === 0) return [];
  const topics = mattersIn(item, people);
  const familiar = familiarIn(ownWords(item).slice(0, READ), namesOf(people));
  const subject = stemsOf(subjectOf(item));
  return cards
    .flatMap((card) => {
      const inTitle = shared(topics, card.title);
      const rest = [card.summary.slice(0, 1000), ...card.subjects, ...card.errands.map(matterOf)].join("\n");
      const words = distinct([...inTitle, ...shared(topics, rest)]);
      // One word proves little, unless it is spoken of as known. In a long text it must be the title's, too.
      const telling = topics.size > 20 ? inTitle : words;
      if (words.length < 2 && !telling.some((word) => familiar.has(word) || isUnspaced(word))) return [];
      const isHeaded = words.some((word) => subject.has(word));
      return { card, words, inTitle, isHeaded, score: words.length + inTitle.length };
    })
    .sort((a, b) => b.score - a.score);
}

/** A name is no topic: every case of that person has it. */
export function mattersIn(item: Item, people: Entity[]): Set<string> {
  const names = namesOf(people);
  return new Set([...stemsOf(ownWords(item).slice(0, READ))].filter((stem) => !names.has(stem)));
}

export function shared(topics: Set<string>, text: string): string[] {
  return [...stemsOf(text)].filter((stem) => topics.has(stem));
}

/** Without its verb: to book a hall and to book a flight are not one matter. */
export function matterOf({ title, wait }: Pick<KnownTask, "title" | "wait">): string {
  return `${title.replace(/^\S+/, (word) => (VERBS.has(word.toLowerCase()) ? "" : word))}\n${wait?.on ?? ""}`;
}

function namesOf(people: Entity[]): Set<string> {
  return stemsOf([...KIN, ...people.flatMap(({ name, aliases }) => [name, ...aliases])].join(" "));
}
