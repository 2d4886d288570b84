import { foldCaseAndAccents } from "../../search/terms";
import { truncateToBytes } from "../../text";
import { ENDED_LANES } from "../../work/case";
import { CHANNELS } from "../channels";
import type { IntakeItem } from "../item";
import type { PlannerContext, PlannerTask } from "../planner-context";
import { EMPTY_INTAKE_PLAN, type IntakePlan } from "../plan";
import { evaluateIntakeRules } from "../rule";
import { parseMailAddresses } from "./addresses";
import { isBulkMail } from "./bulk";
import { type CaseChoice, chooseCaseForItem, suggestCaseTitle } from "./cases";
import { getItemBody, getItemTitleAndBody } from "./item-text";
import { findPeopleInItem, type PeopleInItem } from "./people";
import { chooseDomainForItem, detectItemPriority } from "./domain-and-priority";
import { capitaliseFirstLetter, splitSentences } from "./sentences";
import { findTasksInItem } from "./tasks";
import { extractTopicStems } from "./topics";
import { findWaitsAnsweredByMail, findCaseWaitingOnSender } from "./waits";

const IDEA_OPENING =
  /^\W*(?:(?:so|ok(?:ay)?|oh|um),? )*(?:(?:i (?:just )?(?:had|have)|here's) )?(?:an? )?(?:(?:new|quick|random|just an) )?idea\b\W*(?:is |that )?/i;
const SOMEDAY_PHRASE = /\b(?:some ?day|one day|one of these days|maybe later|eventually)\b/i;
const WAITING_PHRASE = /\b(?:i'm|i am|we're|we are|still|^) ?waiting (?:for|on|to hear)\b/i;
const NOTHING_TO_DO =
  /\bno action (?:is )?(?:needed|required)|(?:no need|(?:don't|do not) (?:need|have)) to do anything/i;
const COURTESY_PHRASE =
  /\b(?:thanks?|thank you|cheers|got it|received|sounds good|perfect|great|noted|will do)\b/i;

/** Plans how to file an intake item, using rules and no language model. When unsure, the plan asks a question. */
export function planIntakeItem(item: IntakeItem, known: PlannerContext): IntakePlan {
  const channel = CHANNELS[item.channel];
  const body = getItemBody(item);
  const [from] = parseMailAddresses(item.from ?? "");
  const isBulk = isBulkMail(item);
  const people = findPeopleInItem(item, known, isBulk);
  const paths = people.known.map(({ entity }) => entity.path);
  const ruling = evaluateIntakeRules(known.rules, {
    channel: item.channel,
    sender: from?.email,
    people: paths,
    text: getItemTitleAndBody(item),
  });

  const idea = channel.isNoteToSelf ? extractIdeaTitle(body) : undefined;
  const found = idea !== undefined ? [] : findTasksInItem(item, known, people, isBulk);
  const choice =
    idea === undefined ? chooseCaseForItem(item, known, people, ruling.caseId?.value, isBulk) : {};
  const release = isBulk ? [] : findWaitsAnsweredByMail(item, known, people, choice.card, found.length > 0);
  const { card, reason } = chooseCaseToJoin(item, choice, release, found.length > 0, people, known);
  const tasks = found.filter(({ title }) => !card?.tasks.some((open) => isSameTaskTitle(open.title, title)));

  const [domain, why] = chooseDomainForItem(item, known, people, card, ruling.domain?.value);
  const priority = ruling.priority?.value ?? (isBulk ? undefined : detectItemPriority(item));
  const plan: IntakePlan = {
    ...EMPTY_INTAKE_PLAN,
    entities: people.known.map(({ entity: { name, path }, reason: because }) => ({
      name,
      path,
      reason: because,
    })),
    domain,
    // An item's wording can raise an existing case's priority but not lower it, since the case has other work in it.
    ...(priority && (!card || ruling.priority || priority < card.priority) && { priority }),
    ...(ruling.sensitivity && { sensitivity: ruling.sensitivity.value }),
    reasons: [
      why,
      ...(priority ? [ruling.priority ? "Its priority is by your rule" : "It says how urgent it is"] : []),
    ],
  };
  if (idea !== undefined) return { ...plan, idea };
  const question = channel.isEvent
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
      channel.author === "sender" &&
      (release.length > 0 || card.notes.includes(people.sender?.path ?? ""));
    return {
      ...plan,
      ...work,
      entities: withStrangers,
      case: { id: card.id, reason, ...(isAnswered && { lane: "doing" as const }) },
    };
  }
  const isWaiting =
    channel.opensCaseFor.includes("waiting") && tasks.length === 0 && WAITING_PHRASE.test(body);
  if (isWaiting || (tasks.length > 0 && channel.opensCaseFor.includes("tasks"))) {
    const lane =
      ruling.lane?.value ??
      (isWaiting ? "waiting" : people.byOwner && SOMEDAY_PHRASE.test(body) ? "someday" : "todo");
    const opened = {
      title: suggestCaseTitle(item, tasks, people),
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
    channel.whenUnclear === "file" ||
    (channel.whenUnclear === "askUnlessCourtesy" && body.length < 200 && COURTESY_PHRASE.test(body));
  if (!isPlain) return { ...plan, question: { text: "What should happen with this?", choices: [] } };
  const idle =
    tasks.length + release.length > 0 || channel.isEvent
      ? []
      : [isBulk ? "It is a newsletter or a notice" : "There is nothing to do"];
  return { ...plan, ...work, reasons: [...plan.reasons, ...idle] };
}

function chooseCaseToJoin(
  item: IntakeItem,
  choice: CaseChoice,
  release: PlannerTask[],
  asksAnew: boolean,
  people: PeopleInItem,
  known: PlannerContext,
): CaseChoice {
  // An item with new tasks does not join a case that has ended.
  if (choice.card) return asksAnew && ENDED_LANES.includes(choice.card.lane) ? {} : choice;
  const caseId = release.find((task) => task.caseId !== null)?.caseId;
  const card = caseId
    ? known.findCase(caseId)
    : asksAnew || choice.question
      ? undefined
      : findCaseWaitingOnSender(item, people, known);
  return card && !ENDED_LANES.includes(card.lane) ? { card, reason: "It was waiting on them" } : {};
}

function extractIdeaTitle(body: string): string | undefined {
  const [first] = IDEA_OPENING.test(body) ? splitSentences(body.replace(IDEA_OPENING, "")) : [];
  return first && truncateToBytes(capitaliseFirstLetter(first.replace(/[.\s]+$/, "")), 200);
}

function isSameTaskTitle(a: string, b: string): boolean {
  const [one, other] = [a, b].map((title) => [...extractTopicStems(title)].sort().join(" "));
  return foldCaseAndAccents(a) === foldCaseAndAccents(b) || (one !== "" && one === other);
}
