import { CHANNELS } from "../channels";
import type { IntakeItem } from "../item";
import type { PlannerContext, PlannerCase, PlannerTask } from "../planner-context";
import { parseMailAddresses } from "./addresses";
import { getEntityIndex, normaliseEntityName } from "./entity-index";
import { taskTopicText, itemTopicStems, stemsInCommon } from "./case-matches";
import { getItemBody, subjectWithoutPrefixes } from "./item-text";
import type { PeopleInItem } from "./people";
import { extractTopicWords } from "./topics";

const AS_PROMISED_PHRASE = /\bas (?:promised|requested)|sorry for the (?:delay|wait)/i;
/** Generic words. A subject line made up only of these gives no clue to the mail's topic. */
const GENERIC_SUBJECT_WORDS =
  /^(?:documents?|docs?|files?|pdfs?|paperwork|quote|estimate|attachments?|news|answer|info|ready)$/;

/** Returns the waiting to-dos that this mail answers. A mail from the right person on another subject answers none. */
export function findWaitsAnsweredByMail(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  card: PlannerCase | undefined,
  asksAnew: boolean,
): PlannerTask[] {
  const [from] = parseMailAddresses(item.from ?? "");
  if (CHANNELS[item.channel].author !== "sender" || people.byOwner || !from) return [];
  const { sender } = people;
  const names = [sender?.name, ...(sender?.aliases ?? []), from.name].flatMap((name) =>
    name ? normaliseEntityName(name) : [],
  );

  const isOwedByThem = ({ wait, notes }: PlannerTask) => {
    const who = normaliseEntityName(wait?.who ?? "");
    const isLinked = sender !== undefined && notes.includes(sender.path);
    // A first name alone matches the sender only if the task links to them, or no other known person has that name.
    const isFirstName = (word: string) =>
      names.some((name) => name.startsWith(`${word} `)) &&
      (isLinked ||
        (getEntityIndex(known.entities).byFirstName.get(word) ?? []).every((one) => one === sender));
    if (who)
      return (
        wait?.who?.toLowerCase().includes(from.email ?? "\0") === true ||
        names.includes(who) ||
        isFirstName(who)
      );
    const on = ` ${normaliseEntityName(wait?.on ?? "")} `;
    return (
      isLinked || names.some((name) => on.includes(` ${name} `)) || on.trim().split(" ").some(isFirstName)
    );
  };

  const owed = known.listWaitingTodos().filter(isOwedByThem);
  if (owed.length === 0) return [];
  const topics = itemTopicStems(
    item,
    people.known.map(({ entity }) => entity),
  );
  // A to-do counts as answered if the mail was matched to its case, or shares enough topic words with it.
  const related = owed.filter((task) =>
    card && task.caseId === card.id
      ? true
      : stemsInCommon(topics, taskTopicText(task)).length > (task.caseId ? 1 : 0),
  );
  return related.length > 0 || owed.length > 1 || asksAnew || card || !couldBeAwaitedReply(item)
    ? related
    : owed;
}

/** Returns the sender's waiting case, if they have exactly one and the mail could be the awaited reply. */
export function findCaseWaitingOnSender(
  item: IntakeItem,
  { sender }: PeopleInItem,
  known: PlannerContext,
): PlannerCase | undefined {
  const cards = sender && couldBeAwaitedReply(item) ? known.listCasesForNote(sender.path) : [];
  const waiting = cards.filter(({ lane }) => lane === "waiting");
  return waiting.length === 1 ? waiting[0] : undefined;
}

/**
 * Whether a mail could be an awaited reply: it says "as promised" or similar, or its subject has no specific topic.
 */
function couldBeAwaitedReply(item: IntakeItem): boolean {
  return (
    AS_PROMISED_PHRASE.test(getItemBody(item)) ||
    extractTopicWords(subjectWithoutPrefixes(item)).every((word) => GENERIC_SUBJECT_WORDS.test(word))
  );
}
