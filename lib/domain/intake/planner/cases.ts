import { ENDED_LANES } from "../../work/case";
import type { IntakeItem } from "../item";
import type { PlannerContext, PlannerCase, PlannerTask } from "../planner-context";
import type { IntakeQuestion } from "../plan";
import { type CaseMatch, rankMatchingCases } from "./case-matches";
import { splitWords, withoutContraction } from "./grammar";
import { getItemBody, getItemTitleAndBody, subjectWithoutPrefixes } from "./item-text";
import type { PeopleInItem } from "./people";
import { extractTopicWords } from "./topics";
import { couldBeAwaitedReply } from "./waits";

export interface CaseChoice {
  card?: PlannerCase;
  reason?: string;
  /** The owner, a ref, a rule or the thread names the case, so it does not rest on shared words. */
  isNamed?: boolean;
  question?: IntakeQuestion;
}

/** Chooses the case for an intake item, trying the most reliable signs first. */
export function chooseCaseForItem(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  ruled: string | undefined,
  isBulk: boolean,
): CaseChoice {
  const text = getItemTitleAndBody(item);
  const refs = isBulk ? [] : findCardRefs(text);
  const signs: [() => PlannerCase | undefined, string][] = [
    [
      () => (known.told?.caseId ? known.findCase(known.told.caseId) : undefined),
      "You said that this is the case",
    ],
    [() => refs.map((ref) => known.findCase(ref)).find(Boolean), "It names the case"],
    [() => (ruled ? known.findCase(ruled) : undefined), "By your rule"],
    [
      () => known.caseOfThread(),
      item.channel === "mail" ? "It is in the same thread" : "Its calendar event belongs to the case",
    ],
  ];
  for (const [find, reason] of signs) {
    const card = find();
    if (card) return { card, reason, isNamed: true };
  }
  if (isBulk || known.told?.caseId === null) return {};
  const byTopic = chooseCaseByTopic(item, known, people);
  return (byTopic.card ?? byTopic.question) ? byTopic : chooseCaseWaitingOnSender(item, known, people);
}

/** A reply joins the case of the wait that it ends. An item with new to-dos does not join a case that has ended. */
export function chooseCaseToJoin(
  choice: CaseChoice,
  release: PlannerTask[],
  asksAnew: boolean,
  known: PlannerContext,
): CaseChoice {
  if (choice.card) return asksAnew && ENDED_LANES.includes(choice.card.lane) ? {} : choice;
  const caseId = release.find((task) => task.caseId !== null)?.caseId;
  const card = caseId ? known.findCase(caseId) : undefined;
  return card && !ENDED_LANES.includes(card.lane) ? { card, reason: "It was waiting on them" } : {};
}

/**
 * A voice note can wander over several matters. If some of it is unread, its to-dos share a case only if it names one
 * person at most, and join that person's case only if they refer to them.
 */
export function isAboutOneMatter(
  { card, isNamed }: CaseChoice,
  todos: { quote: string }[],
  { known, strangers }: PeopleInItem,
): boolean {
  const persons = [...known.map(({ entity }) => entity), ...strangers].filter(
    ({ kind }) => kind !== "organisation",
  );
  const names = splitWords(known.flatMap(({ entity }) => [entity.name, ...entity.aliases]).join(" "));
  const refersToThem = (word: string) =>
    /^(?:s?he|him|her|his|them)$/.test(word) || names.includes(withoutContraction(word));
  return (
    isNamed ??
    (persons.length <= 1 && (!card || todos.every(({ quote }) => splitWords(quote).some(refersToThem))))
  );
}

/** Finds card refs such as C-4 in text. It also accepts "case C 4", which is how dictation writes them. */
function findCardRefs(text: string): string[] {
  const refs = text.match(/\b[CT]-\d{1,9}\b|(?<=\bcase )C ?\d{1,9}\b/gi) ?? [];
  return refs.slice(0, 5).map((ref) => ref.replace(/^(.)[ -]?/, "$1-"));
}

function chooseCaseByTopic(item: IntakeItem, known: PlannerContext, people: PeopleInItem): CaseChoice {
  const entities = people.known.map(({ entity }) => entity);
  const cards = new Map(
    entities.flatMap(({ path }) => known.listCasesForNote(path).map((card) => [card.id, card] as const)),
  );
  const fits = rankMatchingCases([...cards.values()], item, entities, known);
  // Prefer cases that match the subject line, since topics in the body may be only passing mentions.
  const headed = fits.filter(({ isHeaded, isSure }) => isHeaded && isSure);
  const [best, ...others] = headed.length > 0 ? headed : fits;
  if (!best) return {};

  const isMatterOfItsOwn = ({ words, inTitle }: CaseMatch) => {
    const own = words.filter((word) => !best.words.includes(word));
    return own.length > 1 || own.some((word) => inTitle.includes(word));
  };
  const rivals = others.filter(
    (fit) => fit.score + 1 >= best.score || (2 * fit.score >= best.score && isMatterOfItsOwn(fit)),
  );
  if (rivals.length === 0 && best.isSure)
    return { card: best.card, reason: "It has the same person and the same subject" };
  const choices = [best, ...rivals]
    .slice(0, 5)
    .map(({ card }) => ({ label: `${card.ref} ${card.title}`, caseId: card.id }));
  return {
    question: { text: "Which case does this belong to?", choices: [...choices, { label: "Something else" }] },
  };
}

function chooseCaseWaitingOnSender(
  item: IntakeItem,
  known: PlannerContext,
  { sender }: PeopleInItem,
): CaseChoice {
  const cards = sender && couldBeAwaitedReply(item) ? known.listCasesForNote(sender.path) : [];
  const [card, another] = cards.filter(({ lane }) => lane === "waiting");
  return card && !another ? { card, reason: "It was waiting on them" } : {};
}

const TOPIC_PHRASE =
  /\b(?:about|regarding|discuss(?:ed)?) (?:the|their|his|her|our|my|an?) ((?:[\p{L}-]+ ?){1,4}?)(?= (?:and|by|on|at|for|to|so|but|that|which|she|he|they|i|we|before|next|this|today|tomorrow)\b|[.,;!?]|$)/iu;
/** Matches a trailing word such as "today" or "Friday", which would soon be out of date in a case's title. */
const TRAILING_DAY_WORD = / (?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day$| tomorrow$/i;

export function suggestCaseTitle(item: IntakeItem, tasks: { title: string }[], people: PeopleInItem): string {
  const subject = subjectWithoutPrefixes(item);
  const [first] = tasks;
  if (extractTopicWords(subject).length > 0 || !first) return subject;
  const [who] = [...people.known.map(({ entity }) => entity), ...people.strangers];
  const matter = TOPIC_PHRASE.exec(getItemBody(item))?.[1]?.trim().replace(TRAILING_DAY_WORD, "");
  if (who && matter) return `${who.name}: ${matter}`;
  return tasks.length > 1 ? `${first.title}, and ${tasks.length - 1} more` : first.title;
}
