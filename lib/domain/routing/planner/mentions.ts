import { fold } from "../../search/terms";
import type { Entity } from "../knowledge";
import { type Directory, directoryOf } from "./directory";
import { BEFORE_A_PERSON, COMMON_NAMES, HONORIFICS, NOT_A_SURNAME } from "./words";

/** A name in a text, with everybody whom it could mean. A stranger's has nobody. */
export interface Mention {
  said: string;
  candidates: Entity[];
  /** Only a first name or a surname. */
  partial: boolean;
}

interface Word {
  raw: string;
  key: string;
  /** Nothing but a space or a hyphen is between it and the word before. */
  joined: boolean;
  startsSentence: boolean;
}

const LONGEST_NAME = 5;
const INTRODUCES =
  /(?:call|ring|phone|email|text|message|ask|tell|meet|met|with|send|thank|chase|invoice|client|customer|named|called|(?:spoke|speak|talk|talked|talking|reply|back|write) to)$/;

export function mentionsIn(text: string, entities: Entity[]): Mention[] {
  const directory = directoryOf(entities);
  const words = wordsIn(text.replace(/\S+@\S+|https?:\S+/g, "."));
  // Dictation often comes without capitals, which then say nothing.
  const isCased = words.some(({ raw, startsSentence }) => !startsSentence && /^\p{Lu}\p{Ll}/u.test(raw));
  const folded = directory.unspaced.length > 0 ? fold(text).replace(/\s/g, "") : "";
  const mentions: Mention[] = directory.unspaced
    .filter((name) => folded.includes(name))
    .map((said) => ({ said, candidates: directory.byName.get(said) ?? [], partial: false }));

  for (let at = 0; at < words.length;) {
    const [mention, length] = mentionAt(words, at, directory, isCased) ?? [undefined, 1];
    if (mention) mentions.push(mention);
    at += length;
  }
  return mentions;
}

function wordsIn(text: string): Word[] {
  return Array.from(
    text.matchAll(/([^\p{L}\p{N}\p{M}]*)([\p{L}\p{N}\p{M}]+)/gu),
    ([, gap = "", raw = ""], index) => ({
      raw,
      key: fold(raw),
      joined:
        /^(?:[ '-]|\. | & )$/.test(gap) &&
        (gap !== ". " || /\b(?:Dr|Mrs?|Ms|Prof|[A-Z])\. \p{Lu}/u.test(text)),
      startsSentence: index === 0 || /[.!?\n]/.test(gap),
    }),
  );
}

function mentionAt(
  words: Word[],
  at: number,
  directory: Directory,
  isCased: boolean,
): [Mention | undefined, number] | undefined {
  const run = words.slice(at, at + LONGEST_NAME);
  const broken = run.findIndex(({ joined }, index) => index > 0 && !joined);
  const phrase = broken === -1 ? run : run.slice(0, broken);
  const said = (length: number) =>
    phrase
      .slice(0, length)
      .map(({ raw }) => raw)
      .join(" ");
  for (let length = phrase.length; length > 1; length--) {
    const candidates = directory.byName.get(
      phrase
        .slice(0, length)
        .map(({ key }) => key)
        .join(" "),
    );
    if (candidates) return [{ said: said(length), candidates, partial: false }, length];
  }

  const [word, next] = phrase;
  if (!word || HONORIFICS.has(word.key)) return undefined;
  const before = word.startsSentence && !word.joined ? "" : (words[at - 1]?.key ?? "");
  const isCapital = ({ raw }: Word) => /^\p{Lu}\p{Ll}/u.test(raw);
  const whole = directory.byName.get(word.key);
  const candidates =
    whole ?? (HONORIFICS.has(before) ? directory.bySurname : directory.byFirstName).get(word.key);

  const hasSurname =
    isCapital(word) &&
    next &&
    isCapital(next) &&
    !NOT_A_SURNAME.has(next.key) &&
    !directory.byFirstName.has(next.key);
  const isIntroduced =
    INTRODUCES.test(`${words[at - 2]?.key ?? ""} ${words[at - 1]?.key ?? ""}`) && !word.startsSentence;
  // "Sam Other" is not the Sam who is known.
  if (hasSurname && whole?.[0]?.kind !== "organisation" && (candidates ?? isIntroduced)) {
    const length = phrase[2] && isCapital(phrase[2]) && !NOT_A_SURNAME.has(phrase[2].key) ? 3 : 2;
    return [isIntroduced ? { said: said(length), candidates: [], partial: false } : undefined, length];
  }
  if (!candidates || (isCased && !/^\p{Lu}/u.test(word.raw) && !["mum", "dad"].includes(word.key)))
    return undefined;
  if (COMMON_NAMES.has(word.key) && !isExpected(word, before, next, isCased)) return undefined;
  return [{ said: word.raw, candidates, partial: whole === undefined }, 1];
}

function isExpected(word: Word, before: string, next: Word | undefined, isCased: boolean): boolean {
  const isMonth = ["may", "june", "april", "august"].includes(word.key);
  if (
    isMonth &&
    (/^\d/.test(next?.raw ?? "") || ["in", "of", "for", "from", "to", "by", "until", "the"].includes(before))
  )
    return false;
  if (
    /^(?:wants|needs|said|says|asked|called|rang|sent|s)$/.test(next?.key ?? "") &&
    !["the", "a", "my"].includes(before)
  )
    return true;
  return isCased ? !word.startsSentence : BEFORE_A_PERSON.has(before) && !["to", "and"].includes(before);
}
