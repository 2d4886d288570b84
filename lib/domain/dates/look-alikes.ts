import type { Part } from "./parts";
import { TODO_VERBS } from "./verbs";
import { COUNT, MONTH, ORDINAL, UNIT, WEEKDAY } from "./words";

// Tells a date from words that only look like one, by the words around it.

interface Surroundings {
  text: string;
  lead: string;
  before: string;
  after: string;
}

const ENDS_LINE = /^(?:[\s.!?]*$|[,:;)]| [-–—] | {2})/;
const ENDS_CLAUSE =
  /^(?:[,.;:!?)]|\s*$| {2}| [-–—(]| (?:about|re|regarding|with|w\/|for|to|at|in|on|by|from|before|after|and|or|but|so|if|as|then|because|otherwise|when|the|an?|my|i|we|please|latest|via|over|outside|near|is|was|will|would|need|must)(?!\S))/i;

/** Words after which a date is what the line is about, as in "notes of 3 May". */
const SUBJECT_BEFORE =
  /\b(?:since|of|about|re|dated|after|from|to|through|between|the|that|an?|my|our|your|his|their|except) $/i;
/** Words that make a weekday a name, or a number a label. They are matched with the start of the phrase. */
const NAMED = new RegExp(
  `\\b(?:(?:good|black|cyber|easter|ash|palm|shrove|maundy|mothering|remembrance|bank holiday|super|fat|ruby|tgi|sheffield) \\|\\w+day|some \\|sun|(?:version|size|chapter|page|part|step|episode|room|scored?|rated) \\|\\d+[/.:-]\\d+(?![\\d:.]* ?[ap]m))`,
  "i",
);

const DATE_WORD = `(?:${WEEKDAY}s?|today|tomorrow|(?:next|last|this|every|each|following) (?:other )?(?:${UNIT}|${WEEKDAY}|${MONTH}|weekend|term)|(?:the )?\\d\\d?(?:st|nd|rd|th)(?! [a-z])|\\d[\\d:.]* ?[ap]m|\\d\\d?(?:st|nd|rd|th)? ${MONTH}|${MONTH} \\d\\d?|\\d+/\\d+)`;
const JOINER =
  "(?:,? (?:or|and|to|through|thru|until|till|after|before|of|in|from|except|but|&)(?: on| at)? | ?[-–/] ?)";
/** Date-like words that adjoin a phrase show that only some of a date was understood. */
const DATE_WORDS_BEFORE = new RegExp(
  `\\b(?:(?:next|last|this|every!?|each|other|following|previous|twice|\\d\\d?(?:st|nd|rd|th)|(?:the|every) ${ORDINAL}|(?:${COUNT}|few|several|next|last) ${UNIT}s?) |(?:${DATE_WORD}|\\d\\d?(?:st|nd|rd|th)?(?= ?(?:[-–]|to |or )))${JOINER})$`,
  "i",
);
const DATE_WORDS_AFTER = new RegExp(
  `^(?:(?:${JOINER}| )${DATE_WORD}(?!['’]| (?:cream|nav))|${JOINER}(?:the )?(?:${MONTH}|next|last|easter|christmas|thanksgiving|\\d\\d?(?:st|nd|rd|th)?(?! ?\\w))(?!['’])| (?:of|ago|later|earlier|except|excluding|but not|or (?:so|two|three)|and a half|[ecmp][sd]t|[ecp]t|utc|gmt|bst|cet|\\d\\d?$|(?:19|20)\\d\\d(?! \\w))|,? (?:starting|ending|until|till)(?= ))\\b`,
  "i",
);

/** Whether the words that follow start something new, so that a date before them is not describing a noun. */
export function endsClause(after: string): boolean {
  return ENDS_CLAUSE.test(after);
}

/** Whether a text speaks of some day, whether or not that can be read. */
export function mentionsDay(text: string): boolean {
  return new RegExp(
    `\\b(?:(?!\\d[\\d:.]* ?[ap]m)${DATE_WORD}|(?:in|of) ${MONTH}|weekend|${UNIT}s|every)\\b`,
    "i",
  ).test(text);
}

export function isMeantAsDate(around: Surroundings, { needs, clock }: Part): boolean {
  const { lead, before, after } = around;
  if (adjoinsOtherWords(around) || (!lead && isInName(around))) return false;
  const startsLine = before.trim() === "";
  // "Monday order toner" has a day, and "Monday meeting notes" has none.
  const verb = /^ (\w+) \S/.exec(after)?.[1]?.toLowerCase() ?? "";
  if (needs === "clause")
    return (
      lead !== "" ||
      endsClause(after) ||
      TODO_VERBS.has(verb) ||
      (startsLine && (!/^\w+day\b/i.test(around.text) || /^ (?:[a-z]+$|[A-Z]\w+['’]s )/.test(after)))
    );
  if (needs !== "end") return needs === undefined;
  return (
    (lead ? endsClause(after) : ENDS_LINE.test(after)) ||
    (startsLine && (Boolean(lead || clock) || TODO_VERBS.has(verb)))
  );
}

function adjoinsOtherWords({ text, lead, before, after }: Surroundings): boolean {
  if (DATE_WORDS_AFTER.test(after) || /\bnot $/i.test(before)) return true;
  if (lead === "before") return new RegExp(`\\b(?:${UNIT}|night|weekend|${WEEKDAY})s? $`, "i").test(before);
  if (lead || /^(?:in|within|every|each|at|over) /i.test(text))
    return /\b(?:or|and) $/i.test(before) && DATE_WORDS_BEFORE.test(before);
  if (/^(?:next|this) (?:week|month|year)\b/i.test(text) && /\b(?:early|mid|late|later) $/i.test(before))
    return true;
  // In "do this tomorrow", "this" is the thing to do.
  if (/\b(?:this|that) $/i.test(before) && /^(?:to[dmn]|next|this)/i.test(text)) return false;
  return DATE_WORDS_BEFORE.test(before) || SUBJECT_BEFORE.test(before);
}

/** Whether the words belong to a name, such as "Black Friday" or "The Day After Tomorrow". */
function isInName({ text, before, after }: Surroundings): boolean {
  if (NAMED.test(`${before}|${text}`) || text.startsWith("EV ")) return true;
  const hasCapital = /\b[A-Z][a-z]/.test(
    text.replace(new RegExp(`\\b(?:${WEEKDAY}s?|${MONTH})\\b`, "gi"), ""),
  );
  if (!hasCapital || /(?:^|[.!?:–—-])\s*$/.test(before)) return false;
  // Capitals show nothing in a line that has them on every word.
  const followsName = / [A-Z]\w* $/.test(before) && /(?:^| )[a-z]/.test(before);
  return followsName || text.startsWith("The ") || /^ [A-Z][a-z]/.test(after);
}
