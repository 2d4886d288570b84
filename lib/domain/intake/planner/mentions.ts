import { foldCaseAndAccents } from "../../search/terms";
import type { Entity } from "../planner-context";
import { type EntityIndex, getEntityIndex, normaliseEntityName } from "./entity-index";
import { stripUrlsAndEmails } from "./topics";
import {
  WORDS_AFTER_A_PERSON,
  WORDS_BEFORE_A_PERSON,
  PLACE_NAME_PREFIXES,
  NAMES_THAT_ARE_WORDS,
  DETERMINERS,
  HONORIFICS,
  isCommonWord,
  FAMILY_NICKNAMES,
  NON_SURNAME_WORDS,
  PLACE_NAME_ENDINGS,
  RELATIONSHIP_WORDS,
} from "./word-lists";

/** A name found in a text, with the known entities that it could refer to. An unknown name has no candidates. */
export interface NameMention {
  said: string;
  candidates: Entity[];
  /** True if the text gives only a first name, a surname or a nickname. */
  partial: boolean;
  /** True if nearby words suggest a different person with the same name: "Kate from the gym", "tom hanks". */
  doubtful?: boolean;
}

interface WordToken {
  raw: string;
  key: string;
  /** The characters between this word and the previous word. */
  gap: string;
  /** True if this word and the previous word could be parts of the same name. */
  joined: boolean;
  startsSentence: boolean;
}

/** The words around one position in a text. */
interface WordContext {
  /** Up to three earlier words in the same sentence, nearest first. */
  before: WordToken[];
  /** The words from this position on that could form a single name. */
  phrase: WordToken[];
  /** The next few words after this position, regardless of punctuation. */
  after: WordToken[];
  /**
   * True if the text capitalises words in mid-sentence. Dictation often does not, and then case is no clue to names.
   */
  isCased: boolean;
}

type MentionMatch = [mention: NameMention | undefined, length: number];

const MAX_NAME_WORDS = 5;
const NON_SURNAME_SUFFIX = /\w{3}(?:tions?|ments?|ness|ically|ately)$/;
const INTRODUCES_PERSON =
  /\b(?:call|ring|phone|email|text|message|ask|tell|remind|meet|met|with|send|thank|chase|pay|invoice|client|customer|named|called|(?:spoke|speak|talk|talked|talking|reply|back|write) to)$/;

export function findNameMentions(text: string, entities: Entity[]): NameMention[] {
  const directory = getEntityIndex(entities);
  const words = tokeniseWords(stripUrlsAndEmails(text));
  const isCased = words.some((word) => !word.startsSentence && isCapitalised(word));
  const folded = directory.unspaced.length > 0 ? foldCaseAndAccents(text).replace(/\s/g, "") : "";
  const mentions: NameMention[] = directory.unspaced
    .filter((name) => folded.includes(name))
    .map((said) => ({ said, candidates: directory.byName.get(said) ?? [], partial: false }));

  let next = 0;
  for (const [at, word] of words.entries()) {
    if (at < next || !(isCapitalised(word) || directory.firstWords.has(word.key))) continue;
    const spot = wordContextAt(words, at, isCased);
    const [mention, length = 1] =
      matchFullName(spot, directory) ??
      matchUnknownName(spot, directory) ??
      matchSingleName(spot, directory) ??
      [];
    if (mention) mentions.push(mention);
    next = at + length;
  }
  return mentions;
}

function tokeniseWords(text: string): WordToken[] {
  const words: WordToken[] = [];
  let end = 0;
  for (const { 0: raw, index } of text.matchAll(/[\p{L}\p{N}\p{M}]+/gu)) {
    const [gap, last] = [text.slice(end, index), words.at(-1)];
    const isShortened = gap === ". " && /^(?:Dr|Mrs?|Ms|Prof|St|[A-HJ-Z])$/.test(last?.raw ?? "");
    words.push({
      raw,
      key: foldCaseAndAccents(raw),
      gap,
      joined: isShortened || /^(?:[ '-]| & )$/.test(gap),
      startsSentence: !last || (!isShortened && /[.!?:\n]/.test(gap)),
    });
    end = index + raw.length;
  }
  return words;
}

function wordContextAt(words: WordToken[], at: number, isCased: boolean): WordContext {
  const run = words.slice(at, at + MAX_NAME_WORDS);
  const broken = run.findIndex(({ joined }, index) => index > 0 && !joined);
  const before: WordToken[] = [];
  for (let back = at; back > at - 3 && words[back]?.startsSentence === false; back--)
    before.push(...words.slice(back - 1, back));
  return { before, phrase: broken === -1 ? run : run.slice(0, broken), after: run.slice(1), isCased };
}

/** Matches a known name of several words, either as its note spells it or as a nickname with the right surname. */
function matchFullName(
  { phrase }: WordContext,
  { byName, byFirstName }: EntityIndex,
): MentionMatch | undefined {
  const nicknamed = byName.get(joinWordKeys(phrase.slice(0, 1))) ?? [];
  for (let length = phrase.length; length > 1; length--) {
    const words = phrase.slice(0, length);
    const [key, surname] = [joinWordKeys(words), joinWordKeys(words.slice(1))];
    const candidates =
      byName.get(key) ?? nicknamed.filter(({ name }) => normaliseEntityName(name).endsWith(` ${surname}`));
    if (candidates.length > 0) return [{ said: joinWordText(words), candidates, partial: false }, length];
    const hyphenated = byFirstName.get(key);
    if (hyphenated && !isSurname(phrase[length]))
      return [{ said: joinWordText(words), candidates: hyphenated, partial: true }, length];
  }
  return undefined;
}

/**
 * Matches an unknown full name, so that "Sam Other" is not taken for a known Sam. It counts as a new person only where
 * the sentence expects a person.
 */
function matchUnknownName(
  { before, phrase }: WordContext,
  { byName, byFirstName }: EntityIndex,
): MentionMatch | undefined {
  const [word, next] = phrase;
  if (!word || !next || !isCapitalised(word) || HONORIFICS.has(word.key)) return undefined;
  const isKnown = ({ key }: WordToken) => byName.has(key) || byFirstName.has(key);
  if (byName.get(word.key)?.[0]?.kind === "organisation" || isKnown(next)) return undefined;
  if (word.startsSentence && isCommonWord(word.key) && (!isKnown(word) || NAMES_THAT_ARE_WORDS.has(word.key)))
    return undefined;

  const end = phrase.findIndex(
    (one, index) => index > 0 && !isSurname(one) && !isSurnameParticle(one, phrase[index + 1]),
  );
  const length = end === -1 ? phrase.length : end;
  if (length < 2) return undefined;
  const isExpected =
    INTRODUCES_PERSON.test(joinWordKeys(before.toReversed())) ||
    /^(?:called|rang|phoned|emailed|texted|wants|asked)$/.test(phrase[length]?.key ?? "");
  const isPlace = phrase
    .slice(length, length + 1)
    .some((one) => isCapitalised(one) && PLACE_NAME_ENDINGS.has(one.key));
  const said = joinWordText(phrase.slice(0, length));
  return [isExpected && !isPlace ? { said, candidates: [], partial: false } : undefined, length];
}

function matchSingleName(spot: WordContext, directory: EntityIndex): MentionMatch | undefined {
  const [[word], [last]] = [spot.phrase, spot.before];
  if (!word || HONORIFICS.has(word.key)) return undefined;
  const isTitled = HONORIFICS.has(last?.key ?? "");
  const candidates =
    (isTitled ? directory.bySurname.get(word.key) : undefined) ??
    directory.byName.get(word.key) ??
    (isTitled ? undefined : directory.byFirstName.get(word.key));
  if (!candidates || PLACE_NAME_PREFIXES.has(last?.key ?? "")) return undefined;
  if (candidates.every(({ kind }) => kind === "organisation"))
    return [{ said: word.raw, candidates, partial: false }, 1];

  const isSomebody = FAMILY_NICKNAMES.has(word.key)
    ? isSpeakersRelative(spot)
    : !NAMES_THAT_ARE_WORDS.has(word.key) || isTitled || isUsedAsAName(word, spot);
  const doubtful = !isTitled && mayBeANamesake(word, spot, candidates, directory);
  return isSomebody ? [{ said: word.raw, candidates, partial: true, doubtful }, 1] : undefined;
}

/** Whether a word such as "mum" means the speaker's own relative, unlike "Zoë's mum" or "a school mum". */
function isSpeakersRelative({ before: [last, earlier] }: WordContext): boolean {
  if (!last || last.key === "my") return true;
  return (
    last.key !== "s" &&
    !DETERMINERS.has(last.key) &&
    (isCommonWord(last.key) || !DETERMINERS.has(earlier?.key ?? ""))
  );
}

/**
 * Whether an ordinary word is used as a name, as in "Call Will" and "Will rang", but not "it will rain" or "my will".
 */
function isUsedAsAName(word: WordToken, { before: [last], phrase: [, next], isCased }: WordContext): boolean {
  const [before, after] = [last?.key ?? "", next?.key ?? ""];
  const isMonth = /^(?:may|june|april|august)$/.test(word.key);
  if (
    isMonth &&
    (/^\d/.test(after) ||
      /^(?:\d.*|in|of|for|from|to|by|until|before|since|next|early|late|mid)$/.test(before))
  )
    return false;
  if (DETERMINERS.has(before) || (isCased && !isCapitalised(word))) return false;
  if (WORDS_AFTER_A_PERSON.test(after) || after === "from") return true;
  if (isCased) return !word.startsSentence;
  return WORDS_BEFORE_A_PERSON.has(before) || (before === "to" && /^(?:about|re|and|)$/.test(after));
}

function mayBeANamesake(
  word: WordToken,
  spot: WordContext,
  candidates: Entity[],
  { firstWords }: EntityIndex,
): boolean {
  const { before, phrase, isCased } = spot;
  const [[last], [, next]] = [before, phrase];
  const isUnknown = ({ key }: WordToken) => !isCommonWord(key) && !firstWords.has(key);
  const mayBeASurname = (one: WordToken) =>
    isCapitalised(one)
      ? !NON_SURNAME_WORDS.has(one.key) && !firstWords.has(one.key)
      : isUnknown(one) &&
        !WORDS_AFTER_A_PERSON.test(one.key) &&
        !NON_SURNAME_SUFFIX.test(one.key) &&
        !(isCased && isCapitalised(word));
  const workplace = findWorkplaceWord(spot);

  return [
    next && mayBeASurname(next),
    last && word.joined && isCapitalised(last) && !last.startsSentence && isUnknown(last),
    isNameQualified(spot),
    workplace && !candidates.some(({ emails }) => emails.some((email) => email.includes(workplace.key))),
  ].some(Boolean);
}

/**
 * Whether a name comes with a description, which suggests that it may not mean the known person: "my neighbour Tom",
 * "Tom, our intern", "the other Tom".
 */
function isNameQualified({ before, after }: WordContext): boolean {
  const isPossessive = ({ key }: WordToken) => /^(?:my|our|their|his|her|s)$/.test(key);
  const [[last], [next]] = [before, after];
  return (
    /^(?:the|an?|other|another|different|named)$/.test(last?.key ?? "") ||
    (RELATIONSHIP_WORDS.has(last?.key ?? "") && before.some(isPossessive)) ||
    (next?.gap === ", " && isPossessive(next) && after.some(({ key }) => RELATIONSHIP_WORDS.has(key)))
  );
}

/**
 * Finds the workplace after a name, as in "Kate from the gym" or "email Kate at Barclays", but not "meet Kate at
 * Euston".
 */
function findWorkplaceWord({ before: [last], phrase: [, next], after }: WordContext): WordToken | undefined {
  const place = after.slice(1).find(({ key }) => !DETERMINERS.has(key));
  if (next?.key === "from") return place;
  const isContacted = /^(?:email|call|ring|phone|text|ask|chase|contact|tell)$/.test(last?.key ?? "");
  return next?.key === "at" && isContacted && place && (isCapitalised(place) || after[1]?.key === "the")
    ? place
    : undefined;
}

function isCapitalised({ raw }: WordToken): boolean {
  return /^\p{Lu}\p{Ll}/u.test(raw);
}

function isSurname(word: WordToken | undefined): boolean {
  return (
    word !== undefined &&
    isCapitalised(word) &&
    !NON_SURNAME_WORDS.has(word.key) &&
    !PLACE_NAME_ENDINGS.has(word.key)
  );
}

/** Whether a word is a surname's prefix, such as the O of O'Brien or the van of van Dam. */
function isSurnameParticle({ raw }: WordToken, next: WordToken | undefined): boolean {
  return /^(?:[OD]|van|von|de|der|da|di|al|el)$/.test(raw) && isSurname(next);
}

function joinWordKeys(words: WordToken[]): string {
  return words.map(({ key }) => key).join(" ");
}

function joinWordText(words: WordToken[]): string {
  return words.map(({ gap, raw }, index) => (index === 0 ? raw : gap + raw)).join("");
}
