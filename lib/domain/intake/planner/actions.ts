import {
  ADVERB,
  AUXILIARIES,
  couldBePlainVerb,
  INTERJECTION,
  isContentWord,
  isPastForm,
  splitWords,
  startsObject,
  SUBJECTS,
  withoutContraction,
} from "./grammar";
import { LIST_BULLET_PATTERN, splitSentences } from "./sentences";

/** A clause of an item. It has an `action` if it plainly says to do something. */
export interface Clause {
  text: string;
  sentence: string;
  /** The words from the verb on, such as "send the quote by Friday". */
  action?: string | undefined;
  /** The words before the verb, which can hold its day. */
  lead?: string | undefined;
  /** Who is to act, if it is not the owner. */
  who?: string | undefined;
  isListed?: boolean;
}

/** The owner's notes hold promises and commands, their words to others only promises, and others' words requests. */
export type Voice = "note" | "promise" | "request";
export type NameTest = (word: string) => boolean;

const ADVERBS = `(?:${ADVERB} ){0,3}`;
const anyOf = (...forms: string[]) => new RegExp(`(?<![\\w'])(?:${forms.join("|")}),? ${ADVERBS}`, "i");
const REMINDER = "(?:don't|do not) forget to|remember to";
const OBLIGED = `${ADVERBS}(?:need to|have to|(?:have )?got to|gotta|must)`;

/** What comes before the verb. A `firm` form is always followed by one, and a `soft` form only if an object follows. */
const OWN_FORMS = {
  firm: anyOf(
    `(?:^|(?:i|we)(?:'ve|'ll| will)? )${OBLIGED}`,
    "remind me (?:[^.,]{1,30}? )??to",
    "(?:asked|wants|needs) (?:me|us) to",
    `${REMINDER}|note to self:?|to-?do:`,
  ),
  soft: anyOf(
    "(?:i|we)(?:'ll| will| should|'m going to|'d better)|^should",
    "(?:^|(?:i|we) )(?:promised|agreed|said|told)(?: \\S+){0,2}? (?:to|(?:that )?(?:i|we)(?:'d| would))",
  ),
};
const REQUEST_FORMS = {
  firm: anyOf("(?:can|could|would|will) you(?: be able to)?|(?:chance|if|whether) you could", REMINDER),
  soft: anyOf("please|you(?:'ll| will)? (?:need to|must)"),
};

const OPENING = new RegExp(`^(?:[\\s,]|(?:${INTERJECTION}|${ADVERB}|and|so|but|plus)(?![\\w']))+`, "i");
const JOINT = /(?:[,;:]| [-–—]) (?:(?:and|then) )?| (?:and|then) |,? (?=(?:but|so|because|otherwise) )/gi;
const ACTION_HEADING = /^[#*\s]*(?:action(?: item)?s?|to[- ]?dos?|next steps?|tasks)[:*\s]*$/i;

/** Splits a text into clauses, and finds the action in each. */
export function readClauses(text: string, voice: Voice, isName: NameTest): Clause[] {
  const forms = voice === "request" ? REQUEST_FORMS : OWN_FORMS;
  let listVerb: string | undefined;
  return splitSentences(text).flatMap((sentence): Clause[] => {
    const [bullet = "", box] = LIST_BULLET_PATTERN.exec(sentence) ?? [];
    const said = sentence.slice(bullet.length).replace(/\b(?:um+|uh+|erm),? /gi, "");
    if (/^\[x\]/i.test(said)) return [];
    if (bullet && (box || listVerb !== undefined)) {
      const action = listVerb && !isCommand(said, isName) ? `${listVerb} ${said}` : said;
      return [{ text: said, sentence, action, isListed: true }];
    }
    if (!bullet) {
      // The lines under "Could you send me:" are things to send.
      const asked = said.endsWith(":") ? forms.firm.exec(`${said.slice(0, -1)} `) : null;
      const verb =
        asked && said.slice(asked.index + asked[0].length, -1).replace(/ ?(?:do )?the following$/, "");
      listVerb = ACTION_HEADING.test(said) ? "" : (verb ?? undefined);
      if (listVerb !== undefined) return [];
    }
    const isSupposed = /^(?:if|unless)\b/i.test(said);
    let takesCommands = voice === "note" ? !said.endsWith("?") : voice === "request" && bullet !== "";
    return splitClauses(said, isName).flatMap((clause) => {
      const found = isSupposed ? undefined : findAction(clause, forms, takesCommands, isName);
      // In "Could you sign the form and book a room?", the second verb is asked for too.
      takesCommands ||= found !== undefined;
      const parts = found ?? [{ text: clause }];
      return parts.map((part) => ({ ...part, sentence, isListed: bullet !== "" }));
    });
  });
}

function splitClauses(sentence: string, isName: NameTest): string[] {
  const clauses: string[] = [];
  let from = 0;
  for (const { 0: joint, index } of sentence.matchAll(JOINT)) {
    const next = sentence.slice(index + joint.length, index + joint.length + 80);
    const rest = next.replace(OPENING, "");
    const [first = ""] = splitWords(rest);
    // "Sign and return the form" and "print the form and sign it" are one thing to do each.
    const isSameAction = !sentence.slice(from, index).includes(" ") || /^\S+ (?:it|them)\b/i.test(rest);
    const startsClause =
      /^(?:but|so|because|otherwise|please|no|sorry|actually|don't|remind)\b/i.test(next) ||
      SUBJECTS.has(withoutContraction(first)) ||
      AUXILIARIES.has(first) ||
      (isCommand(rest, isName) && !(isSameAction && joint.includes("and")));
    if (!startsClause) continue;
    clauses.push(sentence.slice(from, index));
    from = index + joint.length;
  }
  return [...clauses, sentence.slice(from)]
    .map((clause) => clause.replace(OPENING, withPlease))
    .filter(Boolean);
}

function withPlease(opening: string): string {
  return /please/i.test(opening) ? "please " : "";
}

/** Returns the clause with its action. Dictation has few commas, so what comes before may be a clause of its own. */
function findAction(
  clause: string,
  { firm, soft }: typeof OWN_FORMS,
  takesCommands: boolean,
  isName: NameTest,
): Omit<Clause, "sentence">[] | undefined {
  const command = clause.replace(OPENING, "");
  if (takesCommands && firm.exec(command)?.index !== 0 && isCommand(command, isName))
    return [{ text: clause, action: command }];
  for (const form of [firm, soft]) {
    const match = form.exec(clause);
    if (!match) continue;
    const [before, action] = [clause.slice(0, match.index), clause.slice(match.index + match[0].length)];
    const isVerb =
      form === firm ? startsWithVerb(action) : isCommand(action.replace(/^(\S+) you\b/, "$1 them"), isName);
    if (!isVerb || /\b(?:not|never|no|if|whether|when)\b|n't/i.test(before)) continue;
    return splitWords(before).some(isContentWord)
      ? [{ text: before }, { text: match[0] + action, action, lead: match[0] }]
      : [{ text: clause, action, lead: before + match[0] }];
  }
  return undefined;
}

/** A verb that is followed by a clause only reports it, as in "I must admit I was wrong". */
function startsWithVerb(text: string): boolean {
  const [verb = "", ...rest] = splitWords(text.slice(0, 80)).slice(0, 3);
  return (
    couldBePlainVerb(verb) &&
    !/^(?:i|we|he|she|they|not|that)$/.test(rest[0]?.replace(/'.*/, "") ?? "") &&
    !rest.some((word) => (AUXILIARIES.has(word) && word !== "will") || word.endsWith("n't"))
  );
}

/** Whether a whole note is a few words that start like a command, as in "Buy milk". Only a to-do is that terse. */
export function isTerseCommand(note: string, isName: NameTest): boolean {
  const words = splitWords(note.slice(0, 200));
  return (
    /^[^,;:?.!\n]{3,60}[.!]?$/.test(note) &&
    words.length > 1 &&
    words.filter(isContentWord).length <= 4 &&
    startsWithVerb(note) &&
    !isName(words[0] ?? "") &&
    !words.some((word) => isPastForm(word) || AUXILIARIES.has(word) || SUBJECTS.has(withoutContraction(word)))
  );
}

/** Whether words are a plain verb with its object, as in "deploy the service" or "call Sam". */
export function isCommand(text: string, isName: NameTest): boolean {
  const [verb = "", second = "", third = "", fourth = ""] = splitWords(text.slice(0, 80));
  const object = second === "and" && couldBePlainVerb(third) ? fourth : second;
  return (
    !/^\S+[,:;] /.test(text) &&
    startsWithVerb(text) &&
    !isName(verb) &&
    (startsObject(object) || isName(object.replace(/'s$/, "")))
  );
}
