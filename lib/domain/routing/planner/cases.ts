import { titleOf } from "../clean";
import type { Item } from "../item";
import type { Knowledge, KnownCase } from "../knowledge";
import type { PlannedTask, Question } from "../plan";
import { type Fit, fitsOf } from "./fits";
import { bodyOf, ownWords, subjectOf } from "./own-words";
import type { People } from "./people";
import { topicsOf } from "./topics";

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
  const refs = isBulk ? [] : refsIn(text);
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
  return isBulk ? {} : byTopic(item, known, people);
}

/** Dictation writes "case C 4". */
function refsIn(text: string): string[] {
  const refs = text.match(/\b[CT]-\d{1,9}\b|(?<=\bcase )C ?\d{1,9}\b/gi) ?? [];
  return refs.slice(0, 5).map((ref) => ref.replace(/^(.)[ -]?/, "$1-"));
}

function byTopic(item: Item, known: Knowledge, people: People): Choice {
  const entities = people.known.map(({ entity }) => entity);
  const cards = new Map(
    entities.flatMap(({ path }) => known.casesOf(path).map((card) => [card.id, card] as const)),
  );
  const fits = fitsOf([...cards.values()], item, entities);
  // A subject line says what the item is about. The rest may only be mentioned.
  const headed = fits.filter(({ isHeaded }) => isHeaded);
  const [best, ...others] = headed.length > 0 ? headed : fits;
  if (!best) return {};

  const isMatterOfItsOwn = ({ words, inTitle }: Fit) => {
    const own = words.filter((word) => !best.words.includes(word));
    return own.length > 1 || own.some((word) => inTitle.includes(word));
  };
  const rivals = others.filter(
    (fit) => fit.score + 1 >= best.score || (2 * fit.score >= best.score && isMatterOfItsOwn(fit)),
  );
  if (rivals.length === 0) return { card: best.card, reason: "It has the same person and the same subject" };
  const choices = [best, ...rivals]
    .slice(0, 5)
    .map(({ card }) => ({ label: `${card.ref} ${card.title}`, caseId: card.id }));
  return { question: { text: "Which case does this belong to?", choices } };
}

const MATTER =
  /\b(?:about|regarding|discuss(?:ed)?) (?:the|their|his|her|our|my|an?) ((?:[\p{L}-]+ ?){1,4}?)(?= (?:and|by|on|at|for|to|so|but|that|which|she|he|they|i|we|before|next|this|today|tomorrow)\b|[.,;!?]|$)/iu;
/** A case outlives the day on which it was opened. */
const DAY_WORD = / (?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day$| tomorrow$/i;

export function titleOfCase(item: Item, tasks: PlannedTask[], people: People): string {
  const subject = subjectOf(item);
  const [first] = tasks;
  if (topicsOf(subject).length > 0 || !first) return subject || titleOf(item);
  const [who] = [...people.known.map(({ entity }) => entity), ...people.strangers];
  const matter = MATTER.exec(bodyOf(item))?.[1]?.trim().replace(DAY_WORD, "");
  if (who && matter) return `${who.name}: ${matter}`;
  return tasks.length > 1 ? `${first.title}, and ${tasks.length - 1} more` : first.title;
}
