import { formatFullDate } from "../../agenda/days";
import { foldCaseAndAccents } from "../../search/terms";
import { truncateToBytes } from "../../text";
import { CHANNELS } from "../channels";
import type { IntakeItem } from "../item";
import type { DateMatch, PlannerContext } from "../planner-context";
import type { PlannedTask } from "../plan";
import { createAddressedToOwnerTest, otherRecipientFirstNames } from "./addressees";
import { TRAILING_REMARK } from "./cues";
import { type ActionItem, findActionItems, trimTrailingFillers } from "./action-items";
import { findMeetingActionItems } from "./meeting";
import { stripPromptInjections } from "./prompt-injection";
import { getItemBody, getParsedItemText, subjectWithoutPrefixes } from "./item-text";
import { type PeopleInItem, shortDisplayName } from "./people";
import { LIST_BULLET_PATTERN, capitaliseFirstLetter, splitSentences } from "./sentences";

const MAX_TASKS_PER_ITEM = 20;
const MAX_TITLE_BYTES = 160;

const DEADLINE_WORD = /\b(?:by|before|due|deadline|no later than|until|expires?|payable)\b/i;
const BILL_DUE =
  /\b(?:invoice|bill|payment|balance|rent|premium)\b.{0,80}\b(?:(?:is|are|falls?|now|was) (?:now )?(?:due|overdue|outstanding)|payable|due (?:on|by|in|within|date))\b|\binvoice (?:is )?attached\b/i;
/** Matches a statement that something needs doing: "the car needs washing", "the form is due on Friday". */
const NEEDS_DOING =
  /(?<!n't |not )\b(?:needs (?:\w+ing|to be \w+ed)|(?:is|are|'s) due (?:on|by|in|next|this|tomorrow|\w+day)|expires|runs out)\b/i;
const ALREADY_PAID =
  /direct debit|automatically|no action|nothing (?:further )?to do|(?:already|amount|total|been) paid|paid in full|thank you for your payment/i;
const VAGUE_ACTION = /^\w+(?: (?:it|them|that|this|these|those))?(?: (?:up|out|off|back|over))?$/i;
const INVITATION = /\b(?:are|will|would|can|could) you (?:be )?(?:free|available|around|make|come|join)\b/i;
const SMALL_TALK =
  /\b(?:how(?:'s| is| are| was| have| did)|hope|isn't it|can you believe|right\?|any questions)/i;

export function findTasksInItem(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  isBulk: boolean,
): PlannedTask[] {
  const body = getItemBody(item);
  const dateIn = (text: string) => known.findDate(text, item.occurredAt, known.timeZone);
  const firstDate = (texts: string[]) =>
    texts.reduce<DateMatch | undefined>((date, text) => date ?? dateIn(text), undefined);
  const errands = isBulk ? [] : preferExplicitActions(findActionsByChannel(item, body, known, people));
  const found = errands.length > 0 ? errands : inferImplicitActions(item, known, people, isBulk);
  const isLone = found.length === 1 && !CHANNELS[item.channel].isConversation;

  const tasks = found.slice(0, MAX_TASKS_PER_ITEM).map(({ words, sentence, lead, answer = "" }) => {
    const core = words.replace(TRAILING_REMARK, "");
    const date = dateIn(core);
    // A deadline can come before or after its action or, if there is only one action, in a separate sentence.
    const elsewhere = [
      answer,
      lead.length < 45 && !/\b(?:met|spoke|was|were|had|called|saw)\b/i.test(lead) ? lead : "",
      ...[words.slice(core.length), ...(isLone ? [sentence, ...splitSentences(body)] : [])]
        .filter((part) => DEADLINE_WORD.test(part))
        .slice(0, 4),
    ].filter(Boolean);
    const due = date ?? firstDate(elsewhere);
    const plain = trimTrailingFillers(date ? withoutDate(core, date) : core);
    const title = buildTaskTitle(
      VAGUE_ACTION.test(plain) ? addContextToTitle(plain, sentence, item) : plain,
      people,
    );
    return {
      // Nobody is there to choose between two readings, so the title asks and the task gets neither.
      title: title && due?.or ? `${title} (${formatFullDate(due.on)} or ${formatFullDate(due.or)}?)` : title,
      ...(due && !due.or && { dueOn: due.on }),
      reason: `It says “${truncateToBytes(sentence.replace(LIST_BULLET_PATTERN, "").trim(), 120)}”`,
    };
  });
  return [
    ...new Map(
      tasks.filter(({ title }) => title).map((task) => [foldCaseAndAccents(task.title), task]),
    ).values(),
  ];
}

/**
 * Drops implied actions when there are explicit ones: "She wants a darker header, so I need to send a new version" is
 * one action. An implied action with its own deadline is kept.
 */
function preferExplicitActions(errands: ActionItem[]): ActionItem[] {
  const plain = errands.filter(({ implied }) => !implied);
  if (plain.length === 0) return errands;
  const refersBack = plain.some(({ words }) => /^\S+ (?:it|them|that)\b/i.test(words));
  return errands.filter(
    ({ implied, words }) =>
      !implied || (!refersBack && (DEADLINE_WORD.test(words) || words.startsWith("Get"))),
  );
}

function findActionsByChannel(
  item: IntakeItem,
  body: string,
  known: PlannerContext,
  people: PeopleInItem,
): ActionItem[] {
  switch (CHANNELS[item.channel].tasksFrom) {
    case "requests":
      return findMailActions(item, known, people);
    case "actionItems":
      return findMeetingActionItems(body, known);
    case "errands":
      return findActionItems(body, "own");
    case "wholeText":
      return readWholeTextAsActions(item, body);
    case "nothing":
      return [];
  }
}

/** Reads a text as one task, unless it is several lines with errands among them. */
function readWholeTextAsActions(item: IntakeItem, body: string): ActionItem[] {
  const errands = findActionItems(body, "own");
  const whole = body || (item.title ?? "");
  if (errands.length > 0 && whole.includes("\n")) return errands;
  const [only] = errands.length === 1 ? errands.filter(({ lead }) => lead === "") : [];
  return [{ words: only?.words ?? whole, answer: only?.answer, sentence: whole, lead: "" }];
}

function findMailActions(
  item: IntakeItem,
  known: PlannerContext,
  { byOwner, sender }: PeopleInItem,
): ActionItem[] {
  const { text, forwarded } = getParsedItemText(item);
  const said = item.text.trim() ? text : stripPromptInjections(subjectWithoutPrefixes(item));
  const others = otherRecipientFirstNames(item, known);
  const isForOwner = createAddressedToOwnerTest(item, known);
  // An imperative in the owner's own mail is meant for its recipients, so it counts only in a mail to self.
  const errands = byOwner
    ? findActionItems(said, "own", others.length === 0)
    : findActionItems(said, "asked", sender !== undefined).filter(({ sentence }) => isForOwner(sentence));
  const isPassedOn = forwarded && errands.length === 0 && (!byOwner || others.length === 0);
  return isPassedOn ? findActionItems(forwarded.text, "asked") : errands;
}

/** Finds actions that are implied but not requested: a bill to pay, a question to answer, or something falling due. */
function inferImplicitActions(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  isBulk: boolean,
): ActionItem[] {
  const { author = "the sender", byOwner } = people;
  const body = getItemBody(item);
  const { impliedTasks } = CHANNELS[item.channel];
  if (impliedTasks === "nothing") return [];
  const sentences = splitSentences(body);
  if (impliedTasks === "thingsFallingDue")
    return sentences
      .filter((sentence) => NEEDS_DOING.test(sentence))
      .map((sentence) => ({ words: sentence, sentence, lead: "" }));
  if (byOwner) return [];

  const subject = subjectWithoutPrefixes(item);
  const isForOwner = createAddressedToOwnerTest(item, known);
  const bill = ALREADY_PAID.test(body) ? undefined : sentences.find((sentence) => BILL_DUE.test(sentence));
  const owed = subject.replace(/^your | is (?:now )?(?:ready|available|due|here)\b.*/gi, "");
  if (bill) return [{ words: `Pay ${author}${owed && `: ${owed}`}`, sentence: bill, lead: "" }];
  const question = isBulk
    ? undefined
    : sentences.find(
        (sentence) =>
          sentence.endsWith("?") &&
          sentence.split(" ").length > 2 &&
          !SMALL_TALK.test(sentence) &&
          isForOwner(sentence),
      );
  if (!question) return [];
  const words = `Reply to ${author}${subject && ` about ${subject}`}`;
  // The reply to an invitation is due by the day of the event.
  return [{ words, sentence: question, lead: "", ...(INVITATION.test(question) && { answer: question }) }];
}

/** Adds the item's subject to a vague action, or uses the whole sentence, since "Send it" means nothing on a card. */
function addContextToTitle(words: string, sentence: string, item: IntakeItem): string {
  const subject = subjectWithoutPrefixes(item);
  if (CHANNELS[item.channel].isTypedByOwner) return words;
  return subject ? `${words}: ${subject}` : sentence.replace(LIST_BULLET_PATTERN, "");
}

function withoutDate(words: string, { at, text }: DateMatch): string {
  const [before, after] = [words.slice(0, at), words.slice(at + text.length)];
  // Keep the date in the title if removing it would change the meaning, as in "Book a table for Friday".
  if (/\b(?:for|to|(?:is|are|'s) due(?: on| by)?) (?:the )?$/i.test(before)) return words;
  return (
    before.replace(/\b(?:(?:due|by|on|before|until|no later than|sometime|for) )*(?:the )?$/i, "") +
    after.replace(/^ at the latest/i, "")
  );
}

function buildTaskTitle(words: string, { author, known, strangers }: PeopleInItem): string {
  const everybody = [...known.map(({ entity }) => entity), ...strangers].filter(
    ({ kind }) => kind !== "organisation",
  );
  const [only] = everybody.length === 1 ? everybody : [];
  const named = author
    ? words
        .replace(/\b(?:me|us)\b/gi, author)
        .replace(/\b(?:my|our)\b/gi, `${author}'s`)
        .replace(/\byour\b/gi, "my")
    : words.replace(
        /(?<=^(?:\S+|get back to|follow up with) )(?:him|her)\b(?= (?:an?|the|about|back|my|some|by|on|know)\b|\W*$)/i,
        (pronoun) => (only ? shortDisplayName({ name: only.name, kind: "person" }) : pronoun),
      );
  return truncateToBytes(
    capitaliseFirstLetter(trimTrailingFillers(named.replace(/\s+/g, " ").replace(/ ,/g, ",")).trim()),
    MAX_TITLE_BYTES,
  );
}
