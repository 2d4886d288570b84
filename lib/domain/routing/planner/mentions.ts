import { fold } from "../../search/terms";
import type { Entity } from "../knowledge";
import { type Directory, directoryOf, keyOfName } from "./directory";
import { withoutLinks } from "./topics";
import {
  AFTER_A_PERSON,
  BEFORE_A_PERSON,
  BEFORE_A_PLACE,
  COMMON_NAMES,
  DETERMINERS,
  HONORIFICS,
  isOrdinary,
  KIN,
  NOT_A_SURNAME,
  PLACES,
  RELATIONS,
} from "./words";

/** A name in a text, with everybody whom it could mean. A stranger's has nobody. */
export interface Mention {
  said: string;
  candidates: Entity[];
  /** Only a first name, a surname or a nickname. */
  partial: boolean;
  /** The words around it suggest a namesake: "Kate from the gym", "tom hanks". */
  doubtful?: boolean;
}

interface Word {
  raw: string;
  key: string;
  /** What stands between it and the word before. */
  gap: string;
  /** It could be part of one name with the word before. */
  joined: boolean;
  startsSentence: boolean;
}

/** A place in a text. */
interface Spot {
  /** A few words before it in its sentence, the nearest first. */
  before: Word[];
  /** The words from it on, as far as one name could reach. */
  phrase: Word[];
  /** The words after it, whatever stands between. */
  after: Word[];
  /** Dictation often comes without capitals, which then say nothing. */
  isCased: boolean;
}

type Found = [mention: Mention | undefined, length: number];

const LONGEST_NAME = 5;
const NO_SURNAME_ENDING = /\w{3}(?:tions?|ments?|ness|ically|ately)$/;
const INTRODUCES =
  /\b(?:call|ring|phone|email|text|message|ask|tell|remind|meet|met|with|send|thank|chase|pay|invoice|client|customer|named|called|(?:spoke|speak|talk|talked|talking|reply|back|write) to)$/;

export function mentionsIn(text: string, entities: Entity[]): Mention[] {
  const directory = directoryOf(entities);
  const words = wordsIn(withoutLinks(text));
  const isCased = words.some((word) => !word.startsSentence && isCapital(word));
  const folded = directory.unspaced.length > 0 ? fold(text).replace(/\s/g, "") : "";
  const mentions: Mention[] = directory.unspaced
    .filter((name) => folded.includes(name))
    .map((said) => ({ said, candidates: directory.byName.get(said) ?? [], partial: false }));

  let next = 0;
  for (const [at, word] of words.entries()) {
    if (at < next || !(isCapital(word) || directory.firstWords.has(word.key))) continue;
    const spot = spotAt(words, at, isCased);
    const [mention, length = 1] =
      wholeName(spot, directory) ?? strangersName(spot, directory) ?? loneName(spot, directory) ?? [];
    if (mention) mentions.push(mention);
    next = at + length;
  }
  return mentions;
}

function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  let end = 0;
  for (const { 0: raw, index } of text.matchAll(/[\p{L}\p{N}\p{M}]+/gu)) {
    const [gap, last] = [text.slice(end, index), words.at(-1)];
    const isShortened = gap === ". " && /^(?:Dr|Mrs?|Ms|Prof|St|[A-HJ-Z])$/.test(last?.raw ?? "");
    words.push({
      raw,
      key: fold(raw),
      gap,
      joined: isShortened || /^(?:[ '-]| & )$/.test(gap),
      startsSentence: !last || (!isShortened && /[.!?:\n]/.test(gap)),
    });
    end = index + raw.length;
  }
  return words;
}

function spotAt(words: Word[], at: number, isCased: boolean): Spot {
  const run = words.slice(at, at + LONGEST_NAME);
  const broken = run.findIndex(({ joined }, index) => index > 0 && !joined);
  const before: Word[] = [];
  for (let back = at; back > at - 3 && words[back]?.startsSentence === false; back--)
    before.push(...words.slice(back - 1, back));
  return { before, phrase: broken === -1 ? run : run.slice(0, broken), after: run.slice(1), isCased };
}

/** A name of several words, as its note has it, or a nickname with the right surname. */
function wholeName({ phrase }: Spot, { byName, byFirstName }: Directory): Found | undefined {
  const nicknamed = byName.get(keyOf(phrase.slice(0, 1))) ?? [];
  for (let length = phrase.length; length > 1; length--) {
    const words = phrase.slice(0, length);
    const [key, surname] = [keyOf(words), keyOf(words.slice(1))];
    const candidates =
      byName.get(key) ?? nicknamed.filter(({ name }) => keyOfName(name).endsWith(` ${surname}`));
    if (candidates.length > 0) return [{ said: textOf(words), candidates, partial: false }, length];
    const hyphenated = byFirstName.get(key);
    if (hyphenated && !isSurname(phrase[length]))
      return [{ said: textOf(words), candidates: hyphenated, partial: true }, length];
  }
  return undefined;
}

/** "Sam Other" is not the Sam who is known, and is somebody new where a person is expected. */
function strangersName({ before, phrase }: Spot, { byName, byFirstName }: Directory): Found | undefined {
  const [word, next] = phrase;
  if (!word || !next || !isCapital(word) || HONORIFICS.has(word.key)) return undefined;
  const isKnown = ({ key }: Word) => byName.has(key) || byFirstName.has(key);
  if (byName.get(word.key)?.[0]?.kind === "organisation" || isKnown(next)) return undefined;
  if (word.startsSentence && isOrdinary(word.key) && (!isKnown(word) || COMMON_NAMES.has(word.key)))
    return undefined;

  const end = phrase.findIndex(
    (one, index) => index > 0 && !isSurname(one) && !isParticle(one, phrase[index + 1]),
  );
  const length = end === -1 ? phrase.length : end;
  if (length < 2) return undefined;
  const isExpected =
    INTRODUCES.test(keyOf(before.toReversed())) ||
    /^(?:called|rang|phoned|emailed|texted|wants|asked)$/.test(phrase[length]?.key ?? "");
  const isPlace = phrase.slice(length, length + 1).some((one) => isCapital(one) && PLACES.has(one.key));
  const said = textOf(phrase.slice(0, length));
  return [isExpected && !isPlace ? { said, candidates: [], partial: false } : undefined, length];
}

function loneName(spot: Spot, directory: Directory): Found | undefined {
  const [[word], [last]] = [spot.phrase, spot.before];
  if (!word || HONORIFICS.has(word.key)) return undefined;
  const isTitled = HONORIFICS.has(last?.key ?? "");
  const candidates =
    (isTitled ? directory.bySurname.get(word.key) : undefined) ??
    directory.byName.get(word.key) ??
    (isTitled ? undefined : directory.byFirstName.get(word.key));
  if (!candidates || BEFORE_A_PLACE.has(last?.key ?? "")) return undefined;
  if (candidates.every(({ kind }) => kind === "organisation"))
    return [{ said: word.raw, candidates, partial: false }, 1];

  const isSomebody = KIN.has(word.key)
    ? isOwnKin(spot)
    : !COMMON_NAMES.has(word.key) || isTitled || isUsedAsAName(word, spot);
  const doubtful = !isTitled && mayBeANamesake(word, spot, candidates, directory);
  return isSomebody ? [{ said: word.raw, candidates, partial: true, doubtful }, 1] : undefined;
}

/** Not "Zoë's mum" or "a school mum". */
function isOwnKin({ before: [last, earlier] }: Spot): boolean {
  if (!last || last.key === "my") return true;
  return (
    last.key !== "s" &&
    !DETERMINERS.has(last.key) &&
    (isOrdinary(last.key) || !DETERMINERS.has(earlier?.key ?? ""))
  );
}

/** "Call Will" and "Will rang", but not "it will rain" or "my will". */
function isUsedAsAName(word: Word, { before: [last], phrase: [, next], isCased }: Spot): boolean {
  const [before, after] = [last?.key ?? "", next?.key ?? ""];
  const isMonth = /^(?:may|june|april|august)$/.test(word.key);
  if (
    isMonth &&
    (/^\d/.test(after) ||
      /^(?:\d.*|in|of|for|from|to|by|until|before|since|next|early|late|mid)$/.test(before))
  )
    return false;
  if (DETERMINERS.has(before) || (isCased && !isCapital(word))) return false;
  if (AFTER_A_PERSON.test(after) || after === "from") return true;
  if (isCased) return !word.startsSentence;
  return BEFORE_A_PERSON.has(before) || (before === "to" && /^(?:about|re|and|)$/.test(after));
}

function mayBeANamesake(word: Word, spot: Spot, candidates: Entity[], { firstWords }: Directory): boolean {
  const { before, phrase, isCased } = spot;
  const [[last], [, next]] = [before, phrase];
  const isUnknown = ({ key }: Word) => !isOrdinary(key) && !firstWords.has(key);
  const mayBeASurname = (one: Word) =>
    isCapital(one)
      ? !NOT_A_SURNAME.has(one.key) && !firstWords.has(one.key)
      : isUnknown(one) &&
        !AFTER_A_PERSON.test(one.key) &&
        !NO_SURNAME_ENDING.test(one.key) &&
        !(isCased && isCapital(word));
  const workplace = workplaceAt(spot);

  return [
    next && mayBeASurname(next),
    last && word.joined && isCapital(last) && !last.startsSentence && isUnknown(last),
    isDescribed(spot),
    workplace && !candidates.some(({ emails }) => emails.some((email) => email.includes(workplace.key))),
  ].some(Boolean);
}

/** Whoever needs describing may not be the one who is known: "my neighbour Tom", "Tom, our intern", "the other Tom". */
function isDescribed({ before, after }: Spot): boolean {
  const isPossessive = ({ key }: Word) => /^(?:my|our|their|his|her|s)$/.test(key);
  const [[last], [next]] = [before, after];
  return (
    /^(?:the|an?|other|another|different|named)$/.test(last?.key ?? "") ||
    (RELATIONS.has(last?.key ?? "") && before.some(isPossessive)) ||
    (next?.gap === ", " && isPossessive(next) && after.some(({ key }) => RELATIONS.has(key)))
  );
}

/** "Kate from the gym" and "email Kate at Barclays", but not "meet Kate at Euston". */
function workplaceAt({ before: [last], phrase: [, next], after }: Spot): Word | undefined {
  const place = after.slice(1).find(({ key }) => !DETERMINERS.has(key));
  if (next?.key === "from") return place;
  const isContacted = /^(?:email|call|ring|phone|text|ask|chase|contact|tell)$/.test(last?.key ?? "");
  return next?.key === "at" && isContacted && place && (isCapital(place) || after[1]?.key === "the")
    ? place
    : undefined;
}

function isCapital({ raw }: Word): boolean {
  return /^\p{Lu}\p{Ll}/u.test(raw);
}

function isSurname(word: Word | undefined): boolean {
  return word !== undefined && isCapital(word) && !NOT_A_SURNAME.has(word.key) && !PLACES.has(word.key);
}

/** The O of O'Brien, or the van of van Dam. */
function isParticle({ raw }: Word, next: Word | undefined): boolean {
  return /^(?:[OD]|van|von|de|der|da|di|al|el)$/.test(raw) && isSurname(next);
}

function keyOf(words: Word[]): string {
  return words.map(({ key }) => key).join(" ");
}

function textOf(words: Word[]): string {
  return words.map(({ gap, raw }, index) => (index === 0 ? raw : gap + raw)).join("");
}
