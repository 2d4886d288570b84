import type { Item } from "../item";
import type { Knowledge, KnownCase, KnownTask } from "../knowledge";
import { readAddresses } from "./addresses";
import { directoryOf, keyOfName } from "./directory";
import { matterOf, mattersIn, shared } from "./fits";
import { bodyOf, subjectOf } from "./own-words";
import type { People } from "./people";
import { topicsOf } from "./topics";

const PROMISED = /\bas (?:promised|requested)|sorry for the (?:delay|wait)/i;
/** A subject line of only these could be about anything. */
const COVER_WORDS =
  /^(?:documents?|docs?|files?|pdfs?|paperwork|quote|estimate|attachments?|news|answer|info|ready)$/;

/** The to-dos whose wait this mail ends. One on another subject ends none. */
export function answeredBy(
  item: Item,
  known: Knowledge,
  people: People,
  card: KnownCase | undefined,
  asksAnew: boolean,
): KnownTask[] {
  const [from] = readAddresses(item.from ?? "");
  if (item.channel !== "mail" || people.byOwner || !from) return [];
  const { sender } = people;
  const names = [sender?.name, ...(sender?.aliases ?? []), from.name].flatMap((name) =>
    name ? keyOfName(name) : [],
  );

  const isOwedByThem = ({ wait, notes }: KnownTask) => {
    const who = keyOfName(wait?.who ?? "");
    const isLinked = sender !== undefined && notes.includes(sender.path);
    // A first name alone is theirs only if nobody else could be meant.
    const isFirstName = (word: string) =>
      names.some((name) => name.startsWith(`${word} `)) &&
      (isLinked || (directoryOf(known.entities).byFirstName.get(word) ?? []).every((one) => one === sender));
    if (who)
      return (
        wait?.who?.toLowerCase().includes(from.email ?? "\0") === true ||
        names.includes(who) ||
        isFirstName(who)
      );
    const on = ` ${keyOfName(wait?.on ?? "")} `;
    return (
      isLinked || names.some((name) => on.includes(` ${name} `)) || on.trim().split(" ").some(isFirstName)
    );
  };

  const owed = known.waiting().filter(isOwedByThem);
  if (owed.length === 0) return [];
  const topics = mattersIn(
    item,
    people.known.map(({ entity }) => entity),
  );
  // A to-do in a case goes by which case the mail was found to be about.
  const related = owed.filter((task) =>
    card && task.caseId === card.id ? true : shared(topics, matterOf(task)).length > (task.caseId ? 1 : 0),
  );
  return related.length > 0 || owed.length > 1 || asksAnew || card || !mayAnswer(item) ? related : owed;
}

/** A waiting case, too, can be known only by who it waits on. */
export function onlyCaseWaitingOn(item: Item, { sender }: People, known: Knowledge): KnownCase | undefined {
  const cards = sender && mayAnswer(item) ? known.casesOf(sender.path) : [];
  const waiting = cards.filter(({ lane }) => lane === "waiting");
  return waiting.length === 1 ? waiting[0] : undefined;
}

/** It says that it was owed, or at least names no subject of its own. */
function mayAnswer(item: Item): boolean {
  return PROMISED.test(bodyOf(item)) || topicsOf(subjectOf(item)).every((word) => COVER_WORDS.test(word));
}
