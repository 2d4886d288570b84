import { distinct } from "../../values";
import { titleOf } from "../clean";
import type { Item } from "../item";
import type { Knowledge, KnownCase } from "../knowledge";
import type { PlannedTask, Question } from "../plan";
import { bodyOf, ownWords, subjectOf } from "./own-words";
import type { People } from "./people";
import { stemsOf, topicsOf } from "./topics";

export interface Choice {
  card?: KnownCase;
  reason?: string;
  question?: Question;
}

/** The surest sign first. */
export function chooseCase(
  item: Item,
  known: Knowledge,
  people: People,
  ruled: string | undefined,
  isBulk: boolean,
): Choice {
  const text = ownWords(item);
  const refs = isBulk ? [] : (text.match(/\b[CT]-\d{1,9}\b/gi) ?? []).slice(0, 5);
  const signs: [() => KnownCase | undefined, string][] = [
    [
      () => (known.told?.caseId ? known.caseNamed(known.told.caseId) : undefined),
      "You said that this is the case",
    ],
    [() => refs.map((ref) => known.caseNamed(ref)).find(Boolean), "It names the case"],
    [() => (ruled ? known.caseNamed(ruled) : undefined), "By your rule"],
    [
      () => known.caseOfThread(),
      item.channel === "mail" ? "It is in the same thread" : "Its calendar event belongs to the case",
    ],
  ];
  for (const [find, reason] of signs) {
    const card = find();
    if (card) return { card, reason };
  }
  return isBulk ? {} : byTopic(text, known, people);
}

function byTopic(text: string, known: Knowledge, people: People): Choice {
  const topics = mattersIn(text, people);
  const cards = new Map(
    people.known.flatMap(({ entity }) => known.casesOf(entity.path).map((card) => [card.id, card] as const)),
  );
  const ranked = [...cards.values()]
    .map((card) => {
      const inTitle = shared(topics, card.title);
      const elsewhere = shared(
        topics,
        [card.summary.slice(0, 1000), ...card.subjects, ...card.tasks.map(({ title }) => title)].join("\n"),
      );
      const words = distinct([...inTitle, ...elsewhere]);
      // One word of the title is enough, as is one of the rest if the item has few. In a long text, one proves nothing.
      return {
        card,
        words,
        score: words.length + inTitle.length + Number(topics.size <= 4 && words.length > 0),
      };
    })
    .filter(({ score }) => score >= 2)
    .sort((a, b) => b.score - a.score);

  const [best, second] = ranked;
  if (!best) return {};
  if (!second || best.score > second.score + 1)
    return { card: best.card, reason: "It has the same person and the same subject" };
  const choices = ranked
    .slice(0, 5)
    .map(({ card }) => ({ label: `${card.ref} ${card.title}`, caseId: card.id }));
  return { question: { text: "Which case does this belong to?", choices } };
}

/** A name is no topic: every case of that person has it. */
export function mattersIn(text: string, people: People): Set<string> {
  const names = stemsOf(people.known.flatMap(({ entity }) => [entity.name, ...entity.aliases]).join(" "));
  return new Set([...stemsOf(text.slice(0, 3000))].filter((stem) => !names.has(stem)));
}

export function shared(topics: Set<string>, text: string): string[] {
  return [...stemsOf(text)].filter((stem) => topics.has(stem));
}

const MATTER =
  /\b(?:about|regarding|discuss(?:ed)?) (?:the|their|his|her|our|my|an?) ((?:[\p{L}-]+ ?){1,4}?)(?= (?:and|by|on|at|for|to|so|but|that|which|she|he|they|i|we|before|next|this|today|tomorrow)\b|[.,;!?]|$)/iu;

export function titleOfCase(item: Item, tasks: PlannedTask[], people: People): string {
  const subject = subjectOf(item);
  const [first] = tasks;
  if (topicsOf(subject).length > 0 || !first) return subject || titleOf(item);
  const [who] = [...people.known.map(({ entity }) => entity), ...people.strangers];
  const matter = MATTER.exec(bodyOf(item))?.[1]?.trim();
  if (who && matter) return `${who.name}: ${matter}`;
  return tasks.length > 1 ? `${first.title}, and ${tasks.length - 1} more` : first.title;
}
