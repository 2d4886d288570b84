import { distinct } from "../../values";
import type { Item } from "../item";
import type { Entity, Knowledge } from "../knowledge";
import type { PlannedEntity, Question } from "../plan";
import { rulingOn } from "../rule";
import { type Address, isMachine, isPublicMail, isRole, readAddresses } from "./addresses";
import { directoryOf, entitiesAt, keyOfName } from "./directory";
import { fitsOf } from "./fits";
import { type Mention, mentionsIn } from "./mentions";
import { bodyOf, ownWords, saidIn } from "./own-words";
import { capitalised, turnsIn } from "./sentences";
import { COMPANY_ENDINGS, HONORIFICS, KIN, TRADES } from "./words";

export interface People {
  known: { entity: Entity; reason: string }[];
  /** They get a note only if the item has a case. */
  strangers: PlannedEntity[];
  /** The known sender of a mail that the owner did not write. */
  sender: Entity | undefined;
  /** What to call whoever "me" is in it. */
  author: string | undefined;
  byOwner: boolean;
  question: Question | undefined;
}

/** More recipients than this are an audience. */
const FEW = 4;
const MOST_NAMES = 30;

export function findPeople(item: Item, known: Knowledge, isBulk: boolean): People {
  const { entities, rules, told } = known;
  const [from] = readAddresses(item.from ?? "");
  const byOwner =
    item.channel === "mail" ? from !== undefined && isOwner(from, known) : item.channel !== "calendar";
  const people: People = {
    known: [],
    strangers: [],
    sender: undefined,
    author: undefined,
    byOwner,
    question: undefined,
  };
  const add = (entity: Entity | undefined, reason: string) => {
    if (
      entity &&
      !isOwner({ name: entity.name, email: entity.emails[0] }, known) &&
      !people.known.some((one) => one.entity === entity)
    )
      people.known.push({ entity, reason });
  };
  const unsure: Pick<Mention, "said" | "candidates">[] = [];

  const text = ownWords(item);
  const ruled = rulingOn(rules, { channel: item.channel, sender: from?.email, people: [], text }).person;
  const [chosen, meant] = [told?.person, ruled?.value].map((path) =>
    path ? entities.find((entity) => entity.path === path) : undefined,
  );
  add(chosen, "You said that this is who is meant");

  for (const address of addressesOf(item, byOwner).filter((one) => !isOwner(one, known))) {
    const isSender = item.channel === "mail" && !byOwner;
    const found = isSender && meant && ruled?.rule.when.sender ? [meant] : whoIs(address, entities);
    const entity = found.length === 1 ? found[0] : found.find((one) => one === chosen);
    const how = isSender
      ? "It is from them"
      : item.channel === "mail"
        ? "It is your mail with them"
        : "They took part";
    add(entity, how);
    if (found.length > 1) unsure.push({ said: address.name ?? address.email ?? "", candidates: found });
    if (found.length === 0 && !isBulk && item.channel !== "calendar" && isNameable(address))
      people.strangers.push({ name: nameFor(address), email: address.email, reason: how });
    if (isSender)
      Object.assign(people, {
        sender: entity,
        author: shortName(entity ?? { name: nameFor(address), kind: "person" }),
      });
    add(companyAt(entities, address), "The address is theirs");
  }
  // The rest of the item may yet settle who is meant.
  const withQuestion = () => ({ ...people, question: chosen ? undefined : questionOn(unsure, people) });
  if (isBulk) return withQuestion();

  const mentions = distinctMentions(mentionsIn(text, entities)).filter(
    ({ said }) => !isOwnersName(said, known),
  );
  for (const mention of mentions) {
    const { said, candidates, partial } = mention;
    const isTaken = [...people.strangers, ...people.known.map(({ entity }) => entity)].some(({ name }) =>
      keyOfName(name).split(" ").includes(keyOfName(said)),
    );
    if (partial && (isTaken || !isCredible(mention, item, people, known))) continue;
    if (meant && ruled?.rule.when.words && partial && keyOfName(ruled.rule.when.words) === keyOfName(said))
      add(meant, `By your rule, “${said}” means them`);
    else if (candidates.length === 1)
      add(candidates[0], partial ? `Nobody else is called ${said}` : "It names them");
    // Somebody who is only mentioned in a mail or a meeting is not worth a question.
    else if (candidates.length > 1 && (item.channel === "voice" || item.channel === "capture"))
      unsure.push(mention);
    else if (
      candidates.length === 0 &&
      item.channel === "voice" &&
      !people.strangers.some(({ name }) => name === said)
    )
      people.strangers.push({
        name: said,
        kind: [COMPANY_ENDINGS, TRADES].some((endings) => endings.has(keyOfName(said).replace(/.* /, "")))
          ? "organisation"
          : "person",
        reason: "It names them",
      });
  }
  if (meant && !mentions.some(({ candidates, partial }) => !partial && candidates.length < 2))
    add(meant, "By your rule");
  return withQuestion();
}

/** Each name once, and whole names first, since they settle the partial ones. A name in doubt once is in doubt. */
function distinctMentions(mentions: Mention[]): Mention[] {
  const byName = new Map<string, Mention>();
  for (const mention of mentions)
    if (mention.doubtful || !byName.has(mention.said)) byName.set(mention.said, mention);
  return [...byName.values()].sort((a, b) => Number(a.partial) - Number(b.partial)).slice(0, MOST_NAMES);
}

/** Whether part of a name means somebody whom the owner knows. No person is better than a wrong one. */
function isCredible(
  { said, candidates, doubtful }: Mention,
  item: Item,
  people: People,
  known: Knowledge,
): boolean {
  const key = keyOfName(said);
  // A stranger's "Sam" need not be the owner's, and nobody else's "Mum" is.
  if (!people.byOwner && (!people.sender || KIN.has(key))) return false;
  // Nor do others use the owner's nicknames, or know people from the other side of the owner's life.
  const isFarFromSender = ({ name, domain }: Entity) =>
    !keyOfName(name)
      .split(" ")
      .includes(key.split(" ")[0] ?? "") || domain !== people.sender?.domain;
  if (candidates.length > 1 || !(doubtful || (!people.byOwner && candidates.some(isFarFromSender))))
    return true;
  // What is in doubt is settled by the item being about one of their cases.
  return (
    fitsOf(
      candidates.flatMap(({ path }) => known.casesOf(path)),
      item,
      candidates,
    ).length > 0
  );
}

function questionOn(unsure: Pick<Mention, "said" | "candidates">[], { known }: People): Question | undefined {
  const open = unsure.find(({ candidates }) => !known.some(({ entity }) => candidates.includes(entity)));
  return (
    open && {
      text: `Which ${capitalised(open.said)} is meant?`,
      choices: open.candidates.map(({ name, path }) => ({ label: name, person: path })),
    }
  );
}

/** A speaker often goes by a first name alone. */
function whoIs(address: Address, entities: Entity[]): Entity[] {
  const found = entitiesAt(entities, address);
  if (found.length > 0 || address.email) return found;
  return directoryOf(entities).byFirstName.get(keyOfName(address.name ?? "")) ?? [];
}

function addressesOf(item: Item, byOwner: boolean): Address[] {
  const [from, to] = [[item.from ?? ""], item.to ?? []].map((list) => list.flatMap(readAddresses)) as [
    Address[],
    Address[],
  ];
  if (item.channel === "mail") {
    const forwarded = readAddresses(saidIn(item).forwarded?.from ?? "");
    return byOwner ? [...(to.length <= FEW ? to : []), ...forwarded] : from.slice(0, 1);
  }
  const speakers =
    item.channel === "meeting"
      ? distinct([...(item.speakers ?? []), ...turnsIn(bodyOf(item)).flatMap(({ speaker }) => speaker ?? [])])
      : [];
  return [...from, ...to, ...speakers.slice(0, MOST_NAMES).map((name) => ({ name, email: undefined }))];
}

export function isOwner({ name = "", email = "" }: Partial<Address>, { owner }: Knowledge): boolean {
  return (
    owner.addresses.includes(email) ||
    (!(email && owner.addresses.length > 0 && !name.includes(" ")) &&
      owner.names.some((own) => keyOfName(own) === keyOfName(name)))
  );
}

export function isOwnersName(said: string, { owner }: Knowledge): boolean {
  return (
    /^(?:me|you|i)$/i.test(said) ||
    owner.names.map(keyOfName).some((own) => [own, own.split(" ")[0]].includes(keyOfName(said)))
  );
}

function isNameable(address: Address): boolean {
  const { name = "", email } = address;
  return email
    ? !isMachine(address) && (name !== "" || !isRole(address))
    : /^\p{Lu}\S+ \p{Lu}\S+/u.test(name) && !/^(?:speaker|participant|guest|unknown)\b/i.test(name);
}

function nameFor({ name, email = "" }: Address): string {
  const local = email.split("@")[0] ?? "";
  return name ?? (/^\p{L}+[._]\p{L}+$/u.test(local) ? local.split(/[._]/).map(capitalised).join(" ") : email);
}

export function shortName({ name, kind }: Pick<Entity, "name" | "kind">): string {
  const [first = name, ...rest] = name.split(" ");
  return kind === "organisation"
    ? name
    : HONORIFICS.has(keyOfName(first))
      ? `${first} ${rest.at(-1) ?? ""}`.trim()
      : first;
}

function companyAt(entities: Entity[], { email = "" }: Address): Entity | undefined {
  const host = email.split("@")[1] ?? "";
  const { byCompany } = directoryOf(entities);
  const found = [
    host,
    ...host
      .split(".")
      .slice(0, -1)
      .map((label) => label.replaceAll("-", "")),
  ]
    .map((key) => byCompany.get(key))
    .find(Boolean);
  return found?.length === 1 && !isPublicMail(host) ? found[0] : undefined;
}
