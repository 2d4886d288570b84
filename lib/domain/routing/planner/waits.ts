import type { Item } from "../item";
import type { Knowledge, KnownCase, KnownTask } from "../knowledge";
import { readAddresses } from "./addresses";
import { mattersIn, shared } from "./cases";
import { directoryOf, keyOfName } from "./directory";
import { ownWords } from "./own-words";
import type { People } from "./people";

/** The to-dos whose wait this mail ends. One with a new request on another subject ends none. */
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
  const topics = mattersIn(ownWords(item), people);
  const related = owed.filter(
    ({ caseId, title, wait }) =>
      caseId === card?.id || shared(topics, `${title} ${wait?.on ?? ""}`).length > 0,
  );
  return related.length > 0 || owed.length > 1 || asksAnew || card ? related : owed;
}

/** A waiting case, too, can be known only by who it waits on. */
export function onlyCaseWaitingOn({ sender }: People, known: Knowledge): KnownCase | undefined {
  const waiting = sender ? known.casesOf(sender.path).filter(({ lane }) => lane === "waiting") : [];
  return waiting.length === 1 ? waiting[0] : undefined;
}
