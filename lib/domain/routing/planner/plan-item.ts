import { fold } from "../../search/terms";
import { clip } from "../../text";
import { ENDED_LANES } from "../../work/case";
import type { Item } from "../item";
import type { Knowledge, KnownTask } from "../knowledge";
import { EMPTY_PLAN, type Plan } from "../plan";
import { rulingOn } from "../rule";
import { readAddresses } from "./addresses";
import { isBulkMail } from "./bulk";
import { type Choice, chooseCase, titleOfCase } from "./cases";
import { bodyOf, ownWords } from "./own-words";
import { findPeople, type People } from "./people";
import { chooseDomainFor, priorityIn } from "./placing";
import { capitalised, sentencesIn } from "./sentences";
import { findTasks } from "./tasks";
import { stemsOf } from "./topics";
import { answeredBy, onlyCaseWaitingOn } from "./waits";

const IDEA =
  /^\W*(?:(?:so|ok(?:ay)?|oh|um),? )*(?:(?:i (?:just )?(?:had|have)|here's) )?(?:an? )?(?:(?:new|quick|random|just an) )?idea\b\W*(?:is |that )?/i;
const SOMEDAY = /\b(?:some ?day|one day|one of these days|maybe later|eventually)\b/i;
const WAITING = /\b(?:i'm|i am|we're|we are|still|^) ?waiting (?:for|on|to hear)\b/i;
const NOTHING_TO_DO =
  /\bno action (?:is )?(?:needed|required)|(?:no need|(?:don't|do not) (?:need|have)) to do anything/i;
const COURTESY = /\b(?:thanks?|thank you|cheers|got it|received|sounds good|perfect|great|noted|will do)\b/i;

/** The built-in planner. It needs no model, and where it cannot tell, it asks. */
export function planItem(item: Item, known: Knowledge): Plan {
  const body = bodyOf(item);
  const [from] = readAddresses(item.from ?? "");
  const isBulk = isBulkMail(item);
  const people = findPeople(item, known, isBulk);
  const paths = people.known.map(({ entity }) => entity.path);
  const ruling = rulingOn(known.rules, {
    channel: item.channel,
    sender: from?.email,
    people: paths,
    text: ownWords(item),
  });

  const idea = item.channel === "voice" || item.channel === "capture" ? ideaIn(body) : undefined;
  const found =
    idea !== undefined || item.channel === "calendar" ? [] : findTasks(item, known, people, isBulk);
  const choice = idea === undefined ? chooseCase(item, known, people, ruling.caseId?.value, isBulk) : {};
  const release = isBulk ? [] : answeredBy(item, known, people, choice.card, found.length > 0);
  const { card, reason } = caseFor(item, choice, release, found.length > 0, people, known);
  const tasks = found.filter(({ title }) => !card?.tasks.some((open) => isSameErrand(open.title, title)));

  const [domain, why] = chooseDomainFor(item, known, people, card, ruling.domain?.value);
  const priority = ruling.priority?.value ?? (isBulk ? undefined : priorityIn(item));
  const plan: Plan = {
    ...EMPTY_PLAN,
    entities: people.known.map(({ entity: { name, path }, reason: because }) => ({
      name,
      path,
      reason: because,
    })),
    domain,
    // A passing "no rush" does not demote a case that has other things in it.
    ...(priority && (!card || ruling.priority || priority < card.priority) && { priority }),
    ...(ruling.sensitivity && { sensitivity: ruling.sensitivity.value }),
    reasons: [
      why,
      ...(priority ? [ruling.priority ? "Its priority is by your rule" : "It says how urgent it is"] : []),
    ],
  };
  if (idea !== undefined) return { ...plan, idea };
  const question =
    item.channel === "calendar"
      ? undefined
      : (people.question ?? (release.length > 0 ? undefined : choice.question));
  if (question) return { ...plan, question };

  const work = { tasks, release: release.map(({ id }) => ({ id, reason: "It was waiting on them" })) };
  const withStrangers = [...plan.entities, ...people.strangers];
  if (card) {
    const isAnswered =
      card.lane === "waiting" &&
      !people.byOwner &&
      !isBulk &&
      item.channel === "mail" &&
      (release.length > 0 || card.notes.includes(people.sender?.path ?? ""));
    return {
      ...plan,
      ...work,
      entities: withStrangers,
      case: { id: card.id, reason, ...(isAnswered && { lane: "doing" as const }) },
    };
  }
  const isWaiting = item.channel === "voice" && tasks.length === 0 && WAITING.test(body);
  if (item.channel !== "capture" && (tasks.length > 0 || isWaiting)) {
    const lane =
      ruling.lane?.value ??
      (isWaiting ? "waiting" : people.byOwner && SOMEDAY.test(body) ? "someday" : "todo");
    const opened = {
      title: titleOfCase(item, tasks, people),
      lane,
      reason: isWaiting
        ? "You are waiting for something"
        : "There is something to do, and no open case for it",
    };
    return { ...plan, ...work, entities: withStrangers, case: opened };
  }

  const isPlain =
    isBulk ||
    NOTHING_TO_DO.test(body) ||
    people.known.length + tasks.length + release.length > 0 ||
    !["voice", "mail"].includes(item.channel);
  if (!isPlain && !(item.channel === "mail" && body.length < 200 && COURTESY.test(body)))
    return { ...plan, question: { text: "What should happen with this?", choices: [] } };
  const idle =
    tasks.length + release.length > 0 || item.channel === "calendar"
      ? []
      : [isBulk ? "It is a newsletter or a notice" : "There is nothing to do"];
  return { ...plan, ...work, reasons: [...plan.reasons, ...idle] };
}

function caseFor(
  item: Item,
  choice: Choice,
  release: KnownTask[],
  asksAnew: boolean,
  people: People,
  known: Knowledge,
): Choice {
  // New work does not reopen what is over.
  if (choice.card) return asksAnew && ENDED_LANES.includes(choice.card.lane) ? {} : choice;
  const caseId = release.find((task) => task.caseId !== null)?.caseId;
  const card = caseId
    ? known.caseNamed(caseId)
    : asksAnew || choice.question
      ? undefined
      : onlyCaseWaitingOn(item, people, known);
  return card && !ENDED_LANES.includes(card.lane) ? { card, reason: "It was waiting on them" } : {};
}

function ideaIn(body: string): string | undefined {
  const [first] = IDEA.test(body) ? sentencesIn(body.replace(IDEA, "")) : [];
  return first && clip(capitalised(first.replace(/[.\s]+$/, "")), 200);
}

function isSameErrand(a: string, b: string): boolean {
  const [one, other] = [a, b].map((title) => [...stemsOf(title)].sort().join(" "));
  return fold(a) === fold(b) || (one !== "" && one === other);
}
