import { foldCaseAndAccents } from "../../search/terms";
import type { Entity } from "../planner-context";
import { type EntityIndex, getEntityIndex } from "./entity-index";
import { AUXILIARIES, DETERMINERS, HONORIFICS, isContentWord, isDateOrNumber, isPastForm } from "./grammar";
import { stripUrlsAndEmails } from "./topics";

/** A name found in a text, with the known entities that it could refer to. An unknown name has no candidates. */
export interface NameMention {
  said: string;
  candidates: Entity[];
  /** True if the text gives only a first name, a surname or a nickname. */
  partial: boolean;
  /** True if nearby words suggest a different person with the same name: "Kate from the gym", "tom hanks". */
  doubtful?: boolean;
}

interface Word {
  raw: string;
  key: string;
  /** The characters between this word and the one before. */
  gap: string;
  startsSentence: boolean;
  isCapitalised: boolean;
}

/** A place in a text: the earlier words of its clause, nearest first, and the words that could form one name. */
interface Place {
  before: Word[];
  phrase: [Word, ...Word[]];
  after: Word[];
  /** Dictation often has no capitals, and then their absence says nothing. */
  isCased: boolean;
}

const MAX_NAME_WORDS = 5;
const WITHIN_A_NAME = /^(?:[ '-]| & )$/;
const BEFORE_A_PERSON = /^(?:with|met|meet|called|named|call|ring|email|text|ask|tell)$/;

export function findNameMentions(text: string, entities: Entity[]): NameMention[] {
  const index = getEntityIndex(entities);
  const words = tokenise(stripUrlsAndEmails(text));
  const isCased = words.some((word) => word.isCapitalised);
  const folded = index.unspaced.length > 0 ? foldCaseAndAccents(text).replace(/\s/g, "") : "";
  const mentions: NameMention[] = index.unspaced
    .filter((name) => folded.includes(name))
    .map((said) => ({ said, candidates: index.byName.get(said) ?? [], partial: false }));

  let next = 0;
  for (const [at, word] of words.entries()) {
    if (at < next || !(word.isCapitalised || index.firstWords.has(word.key))) continue;
    const after = words.slice(at + 1, at + 25);
    const earlier = words.slice(Math.max(0, at - 2), at + 1).reverse();
    const place: Place = {
      before: earlier.slice(1, 1 + countWhile(earlier, ({ gap }) => WITHIN_A_NAME.test(gap))),
      phrase: [
        word,
        ...after.slice(
          0,
          countWhile(after, ({ gap }) => WITHIN_A_NAME.test(gap)),
        ),
      ],
      after,
      isCased,
    };
    const [mention, length = 1] = matchFullName(place, index) ??
      matchNewName(place, index) ?? [matchOneWord(place, index)];
    if (mention) mentions.push(mention);
    next = at + length;
  }
  return mentions;
}

function tokenise(text: string): Word[] {
  const plain = text.replace(/\b(Dr|Mrs?|Ms|Prof|St)\. /g, "$1 ");
  return [...plain.matchAll(/([^\p{L}\p{N}\p{M}]*)([\p{L}\p{N}\p{M}]+|$)/gu)].map(
    ([, gap = "", raw = ""], at) => ({
      raw,
      key: foldCaseAndAccents(raw),
      gap,
      startsSentence: at === 0 || /[.!?:\n]/.test(gap),
      isCapitalised: /^\p{Lu}\p{Ll}/u.test(raw),
    }),
  );
}

function matchFullName({ phrase }: Place, index: EntityIndex): [NameMention, number] | undefined {
  for (let length = Math.min(phrase.length, MAX_NAME_WORDS); length > 1; length--) {
    const words = phrase.slice(0, length);
    const key = words.map((word) => word.key).join(" ");
    // A nickname counts with the right surname, as in "Kate Lee" for Katherine Lee.
    const nicknamed = index.byName
      .get(phrase[0].key)
      ?.filter((entity) => length === 2 && index.bySurname.get(words[1]?.key ?? "")?.includes(entity));
    const candidates = index.byName.get(key) ?? index.byFirstName.get(key) ?? nicknamed ?? [];
    if (candidates.length > 0)
      return [{ said: asWritten(words), candidates, partial: index.byFirstName.has(key) }, length];
  }
  return undefined;
}

/**
 * Matches an unknown name of several words, so that "Sam Other" is not taken for a known Sam. It is a new person only
 * if the text treats it as one, since shops and products have such names too.
 */
function matchNewName(
  { before: [last], phrase, after }: Place,
  { byName, byFirstName }: EntityIndex,
): [NameMention | undefined, number] | undefined {
  const [first] = phrase;
  const isKnown = ({ key }: Word) => byName.has(key) || byFirstName.has(key);
  const isNamePart = (word: Word) =>
    (word.isCapitalised && isContentWord(word.key)) || /^(?:[OD]|van|von|de|da|al)$/.test(word.raw);
  const length = 1 + countWhile(phrase.slice(1), (word) => isNamePart(word) && !isKnown(word));
  const isName = isKnown(first)
    ? byName.get(first.key)?.[0]?.kind !== "organisation"
    : isContentWord(first.key) && !HONORIFICS.has(first.key) && !(first.startsSentence && length !== 2);
  if (length < 2 || !first.isCapitalised || !isName || BEFORE_A_PERSON.test(first.key)) return undefined;
  const isPerson =
    BEFORE_A_PERSON.test(last?.key ?? "") ||
    (!/^(?:the|an?|in|at|on|near)$/.test(last?.key ?? "") &&
      after.some(({ key }) => /^(?:s?he|him|her|his)$/.test(key)));
  const said = asWritten(phrase.slice(0, length));
  return [isPerson ? { said, candidates: [], partial: false } : undefined, length];
}

function matchOneWord(place: Place, index: EntityIndex): NameMention | undefined {
  const {
    phrase: [word, next],
    before: [last, earlier],
    after,
    isCased,
  } = place;
  const isTitled = HONORIFICS.has(last?.key ?? "");
  const candidates =
    (isTitled ? index.bySurname.get(word.key) : undefined) ??
    index.byName.get(word.key) ??
    (isTitled ? undefined : index.byFirstName.get(word.key));
  if (!candidates || HONORIFICS.has(word.key)) return undefined;
  if (candidates.every(({ kind }) => kind === "organisation"))
    return { said: word.raw, candidates, partial: false };
  if (isTitled) return { said: word.raw, candidates, partial: true };

  const isAlias = index.byName.has(word.key);
  // "The bill" and "Zoë's mum" are no names, but "my mum" is one.
  if (
    last &&
    (last.key === "s" || DETERMINERS.has(last.key)) &&
    !word.isCapitalised &&
    !(isAlias && last.key === "my")
  )
    return undefined;
  const isMarkedAsName = word.isCapitalised && !word.startsSentence;
  const mayBeASurname = (one: Word) =>
    !word.isCapitalised && isContentWord(one.key) && !isPastForm(one.key) && !/(?:^|[^s])s$/.test(one.key);
  const doubtful = [
    isCased && !word.isCapitalised && !isAlias,
    AUXILIARIES.has(word.key) && !isMarkedAsName,
    isDateOrNumber(word.key),
    !isMarkedAsName && DETERMINERS.has(next?.key ?? "") && (word.startsSentence || last?.key === "to"),
    next && (next.key === "from" || mayBeASurname(next)),
    after[0]?.gap === ", " && /^(?:my|our|their)$/.test(after[0].key),
    /^(?:the|an?|other|another|s)$/.test(last?.key ?? ""),
    last &&
      isContentWord(last.key) &&
      (DETERMINERS.has(earlier?.key ?? "") || (last.isCapitalised && !last.startsSentence)),
  ].some(Boolean);
  return { said: word.raw, candidates, partial: true, doubtful };
}

function countWhile(words: Word[], test: (word: Word) => boolean): number {
  const end = words.findIndex((word) => !test(word));
  return end === -1 ? words.length : end;
}

function asWritten(words: Word[]): string {
  return words.map(({ gap, raw }, at) => (at === 0 ? raw : gap + raw)).join("");
}
