import type { IntakeItem } from "../item";
import type { PlannerContext, PlannerCase, PlannerTask } from "../planner-context";
import { parseMailAddresses } from "./addresses";
import { getEntityIndex, normaliseEntityName } from "./entity-index";
import { taskTopicText, itemTopicStems, stemsInCommon } from "./case-matches";
import { subjectWithoutPrefixes } from "./item-text";
import type { PeopleInItem } from "./people";
import { extractTopicWords } from "./topics";

/** Returns the to-dos that are waiting for the sender of a mail. */
export function listWaitsOnSender(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
): PlannerTask[] {
  const [from] = parseMailAddresses(item.from ?? "");
  if (item.channel !== "mail" || people.byOwner || !from) return [];
  const { sender } = people;
  const names = [sender?.name, ...(sender?.aliases ?? []), from.name].flatMap((name) =>
    name ? normaliseEntityName(name) : [],
  );

  const isOwedByThem = ({ wait, notes }: PlannerTask) => {
    const who = normaliseEntityName(wait?.who ?? "");
    const addresses = wait?.who?.toLowerCase().split(/[\s<>(),;]+/) ?? [];
    const isLinked = sender !== undefined && notes.includes(sender.path);
    // A first name alone matches the sender only if the task links to them, or no other known person has that name.
    const isFirstName = (word: string) =>
      names.some((name) => name.startsWith(`${word} `)) &&
      (isLinked ||
        (getEntityIndex(known.entities).byFirstName.get(word) ?? []).every((one) => one === sender));
    if (who) return addresses.includes(from.email ?? "\0") || names.includes(who) || isFirstName(who);
    const on = ` ${normaliseEntityName(wait?.on ?? "")} `;
    return (
      isLinked || names.some((name) => on.includes(` ${name} `)) || on.trim().split(" ").some(isFirstName)
    );
  };

  return known.listWaitingTodos().filter(isOwedByThem);
}

/** Whether a mail has the name of somebody who is known, but none of their addresses. Anybody can write any name. */
export function isFromUnknownAddress(item: IntakeItem, { entities }: PlannerContext): boolean {
  const [from] = item.channel === "mail" ? parseMailAddresses(item.from ?? "") : [];
  const { byEmail, byName, byFirstName } = getEntityIndex(entities);
  if (!from || byEmail.has(from.email ?? "")) return false;
  const name = normaliseEntityName(from.name ?? "");
  return (byName.get(name) ?? byFirstName.get(name) ?? []).some(({ emails }) => emails.length > 0);
}

/** Returns the waiting to-dos that this mail answers. A mail from the right person on another subject answers none. */
export function findWaitsAnsweredByMail(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  card: PlannerCase | undefined,
  asksAnew: boolean,
): PlannerTask[] {
  const owed = listWaitsOnSender(item, known, people);
  if (owed.length === 0) return [];
  const topics = itemTopicStems(
    item,
    people.known.map(({ entity }) => entity),
    known,
  );
  // A to-do counts as answered if the mail was matched to its case, or shares enough topic words with it.
  const related = owed.filter(
    (task) =>
      task.caseId === card?.id ||
      stemsInCommon(topics, taskTopicText(task)).length > (task.caseId && card ? 1 : 0),
  );
  return related.length > 0 || owed.length > 1 || asksAnew || card || !couldBeAwaitedReply(item)
    ? related
    : owed;
}

/** A mail whose subject names no other matter could be the awaited reply. */
export function couldBeAwaitedReply(item: IntakeItem): boolean {
  return extractTopicWords(subjectWithoutPrefixes(item)).length === 0;
}
