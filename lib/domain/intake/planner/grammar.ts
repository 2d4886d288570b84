import { COUNT, MONTH, ORDINAL, PART_OF_DAY, UNIT, WEEKDAY } from "../../dates/words";
import { foldCaseAndAccents } from "../../search/terms";

// The closed classes of English words. The planner knows no others, and tells a verb from a noun by its place.

const toSet = (words: string) => new Set(words.split(/\s+/));

export const DETERMINERS = toSet(
  "a an the my our your his her its their this that these those some any another each every all both",
);
export const SUBJECTS = toSet("i we you he she it they there");
export const HONORIFICS = toSet("dr doctor mr mrs ms miss prof professor sir");
export const AUXILIARIES = toSet(
  `am is are was were be been being do does did have has had will would shall should can cannot could may might must
  need needs ought gotta gonna`,
);
const OBJECTS = toSet("me us him them it something everything everyone everybody someone somebody");
const PARTICLES = toSet("up out off back down over");
export const ADVERB = "(?:really|still|also|just|probably|definitely|urgently|possibly|kindly|please|then)";
export const INTERJECTION =
  "(?:um+|uh+|erm?|oh|ok|okay|right|well|yeah|yes|sure|hi|hello|hey|thanks?|cheers|great|perfect|anyway)";
const OTHER_FUNCTION_WORDS = toSet(
  `about above after against around as at before behind below between by during for from in into like near of on onto
  per re since through till to towards under until via with within without and because but if nor or otherwise so than
  although once though unless whether while how what when where which who whom whose why anyone anything nobody none nothing mine
  ours yours few less many more most much other same such no not never again already always even ever here last maybe
  next now only perhaps quite soon too very yet`,
);
const IRREGULAR_PAST_FORMS = toSet(
  `ate began begun bought broke broken brought built came caught chose chosen done drew driven drove fell felt flew
  forgot forgotten found gave given gone got had heard held kept knew known left lent lost made meant met paid ran
  rang said sat saw seen sent sold spent spoke spoken stood taken taught thought told took went won wrote written`,
);

const ADVERB_OR_INTERJECTION = new RegExp(`^(?:${ADVERB}|${INTERJECTION})$`);
const DATE_OR_NUMBER = new RegExp(
  `^(?:\\d.*|(?:${WEEKDAY}|${UNIT}|${PART_OF_DAY}|weekend|hour|minute|hundred|thousand)s?|${MONTH}|${COUNT}|${ORDINAL}|to(?:day|night|morrow)|yesterday)$`,
);

/** Splits a text into its words, without case or accents. */
export function splitWords(text: string): string[] {
  return foldCaseAndAccents(text).match(/[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?/gu) ?? [];
}

/** Turns "we're" into "we", and "Sam's" into "Sam". */
export function withoutContraction(word: string): string {
  return word.replace(/'(?:s|re|ve|ll|d|m)$/, "");
}

export function isDateOrNumber(word: string): boolean {
  return DATE_OR_NUMBER.test(word);
}

/** Whether a word has a meaning of its own, unlike a pronoun, a preposition, a date or a number. */
export function isContentWord(written: string): boolean {
  const word = withoutContraction(written);
  return !(
    [DETERMINERS, SUBJECTS, AUXILIARIES, OBJECTS, PARTICLES, OTHER_FUNCTION_WORDS].some((set) =>
      set.has(word),
    ) ||
    word === "" ||
    word.endsWith("n't") ||
    ADVERB_OR_INTERJECTION.test(word) ||
    isDateOrNumber(word)
  );
}

export function isPastForm(word: string): boolean {
  return IRREGULAR_PAST_FORMS.has(word) || /\w\w[^e]ed$/.test(word);
}

export function couldBePlainVerb(word: string): boolean {
  return (
    /^(?:do|back)$/.test(word) ||
    (isContentWord(word) && !isPastForm(word) && !/'|(?:[^su]s|\w{3}ing|[^p]ly)$/.test(word))
  );
}

/** Whether a word can start the object of a verb. "That" is left out, because it more often starts a clause. */
export function startsObject(word: string): boolean {
  return word !== "that" && [DETERMINERS, OBJECTS, PARTICLES].some((set) => set.has(word));
}
