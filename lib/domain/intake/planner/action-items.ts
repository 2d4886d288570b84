import {
  TRAILING_REMARK,
  IMPERATIVE_LEAD_IN,
  COMMITMENT_CUES,
  type ActionCue,
  SPEECH_FILLER,
  HYPOTHETICAL_OFFER,
  TODO_BOUNDARY_IN_SENTENCE,
  ACTION_LIST_HEADING,
  TRAILING_FILLER,
  NEGATION_BEFORE_CUE,
  FALSE_IMPERATIVE,
  LEADING_FILLER,
  NON_ACTION_HEADING,
  REQUEST_CUES,
  SELF_CORRECTED_DAY,
} from "./cues";
import { LIST_BULLET_PATTERN, splitSentences } from "./sentences";
import { DETERMINERS, isCommonWord, NON_ACTION_PHRASES, ACTION_VERBS } from "./word-lists";

export interface ActionItem {
  words: string;
  /** The sentence that contains the action. `lead` is the part of that sentence before the action. */
  sentence: string;
  lead: string;
  /** Related text that may contain the due date, such as the owner's reply to a request. */
  answer?: string;
  implied?: boolean;
}

const buildCueMatcher = (cues: ActionCue[]) => ({
  cues,
  pattern: new RegExp(`(?<![\\w'])(?:${cues.map(({ pattern }) => `(${pattern})`).join("|")})`, "gi"),
});
const CUE_MATCHERS = { own: buildCueMatcher(COMMITMENT_CUES), asked: buildCueMatcher(REQUEST_CUES) };

/**
 * Finds the action items in a text. The `own` voice reads it as the owner's words, and `asked` as somebody else's
 * words to the owner. A bare imperative ("Send the files") counts only in a list or if `takesOrders` is set, because
 * from a stranger it is often an advertisement.
 */
export function findActionItems(
  text: string,
  voice: keyof typeof CUE_MATCHERS,
  takesOrders = voice === "own",
): ActionItem[] {
  let heading = "";
  let inList = false;
  return splitSentences(text).flatMap((sentence) => {
    const [bullet, box] = LIST_BULLET_PATTERN.exec(sentence) ?? [];
    const said = removeSpeechFillers(sentence.slice(bullet?.length));
    if (bullet && /^\[[xX]\]/.test(said)) return [];
    if (bullet && (inList || box)) return { words: prependHeadingVerb(heading, said), sentence, lead: "" };
    if (bullet && NON_ACTION_HEADING.test(heading)) return [];
    if (!bullet) {
      heading = /^#|^\S+$|:\**$/.test(sentence) ? sentence : "";
      inList =
        ACTION_LIST_HEADING.test(sentence) ||
        (sentence.endsWith(":") && sentence.replace(/:$/, " ").search(CUE_MATCHERS[voice].pattern) !== -1);
      if (inList) return [];
    }

    const cued = findCuedActions(said, voice);
    const order =
      (takesOrders || bullet) && !said.endsWith("?")
        ? findImperative(cued[0]?.lead ?? said, voice)
        : undefined;
    const all = [...(order ? [{ ...order, sentence }] : []), ...cued];
    return all.flatMap((errand) => splitJoinedActions(errand.words).map((words) => ({ ...errand, words })));
  });
}

/** Adds the verb from a heading such as "Could you send:" to a list item that has no verb of its own. */
function prependHeadingVerb(heading: string, line: string): string {
  const verb = /\b(?:you|please|to) (\w+)(?: me| us| over| the following){0,2}:$/i.exec(heading)?.[1] ?? "";
  return ACTION_VERBS.has(verb) && verb !== "do" && !startsWithActionVerb(line) ? `${verb} ${line}` : line;
}

/** Removes filler words, repeated words and self-corrections from dictated text. */
function removeSpeechFillers(said: string): string {
  return said
    .replace(SPEECH_FILLER, "")
    .replace(/\b(need to|have to|the|to|i),? (?=\1 )/gi, "")
    .replace(SELF_CORRECTED_DAY, "");
}

function findImperative(
  said: string,
  voice: keyof typeof CUE_MATCHERS,
): Pick<ActionItem, "words" | "lead"> | undefined {
  const opening = said.replace(LEADING_FILLER, "");
  const later = voice === "own" ? [...opening.matchAll(IMPERATIVE_LEAD_IN)] : [];
  return [0, ...later.slice(0, 8).map(({ 0: mark, index }) => index + mark.length)]
    .map((at) => ({ words: opening.slice(at), lead: opening.slice(0, at) }))
    .find(
      ({ words, lead }) =>
        startsWithActionVerb(words) &&
        !FALSE_IMPERATIVE.test(words) &&
        !/^(?:don't|do not|no need)\b/i.test(lead) &&
        (voice === "own" || /^\S+ (?:me|us|the|an?|your|it|them|over|up)\b/i.test(words)),
    );
}

function findCuedActions(
  sentence: string,
  voice: keyof typeof CUE_MATCHERS,
): (ActionItem & { cue: string })[] {
  const { cues, pattern } = CUE_MATCHERS[voice];
  const matches = [...sentence.matchAll(pattern)]
    .map((match) => ({
      at: match.index,
      end: match.index + match[0].length,
      cue: cues[match.slice(1).findIndex((group: string | undefined) => group !== undefined)],
    }))
    // Back-to-back cues, as in "Can you let me know", count as one request.
    .filter(({ at, end }, index, all) => at !== end || all[index - 1]?.end !== at)
    .filter(
      ({ end, cue }) =>
        !cue?.weak ||
        startsWithActionVerb(sentence.slice(end)) ||
        looksLikeVerbAndObject(sentence.slice(end)),
    );

  return matches
    .flatMap(({ at, end, cue }, index) => {
      const lead = sentence.slice(matches[index - 1]?.end, at);
      const words = sentence.slice(end, matches[index + 1]?.at);
      const said = sentence.slice(at, end);
      if (
        NEGATION_BEFORE_CUE.test(lead) ||
        HYPOTHETICAL_OFFER.test(sentence) ||
        (!cue?.verb && NON_ACTION_PHRASES.test(words))
      )
        return [];
      const plain = /mind $/i.test(said) ? words.replace(/^\w+ing/, gerundToBaseVerb) : words;
      return {
        words: cue?.verb ? `${cue.verb} ${words}` : plain,
        sentence,
        lead: index === 0 ? lead : "",
        cue: said,
        implied: cue?.implied,
      };
    })
    .map((errand) =>
      /^remind me \S+ .*(?:to|about|of|that) $/i.test(errand.cue)
        ? { ...errand, answer: errand.cue }
        : errand,
    );
}

function gerundToBaseVerb(gerund: string): string {
  const stem = gerund.slice(0, -3).toLowerCase();
  return [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => ACTION_VERBS.has(verb)) ?? stem;
}

function startsWithActionVerb(words: string): boolean {
  return (
    ACTION_VERBS.has(/^[\w-]+(?= )/.exec(words)?.[0].toLowerCase() ?? "") && !NON_ACTION_PHRASES.test(words)
  );
}

/**
 * Whether text starts with an unknown word and a determiner. After a cue, that word is a verb: "descale the kettle".
 */
function looksLikeVerbAndObject(words: string): boolean {
  const [verb = "", next = ""] = words.toLowerCase().split(" ", 2);
  return (
    /^[a-z-]{3,}$/.test(verb) &&
    !isCommonWord(verb) &&
    !/^(?:miss|leave|keep)$|(?:ly|[^e]ed|\w{3}ing)$/.test(verb) &&
    DETERMINERS.has(next)
  );
}

export function trimTrailingFillers(words: string): string {
  let rest = words;
  for (let end; (end = TRAILING_FILLER.exec(rest.slice(-12))?.[0]);) rest = rest.slice(0, -end.length);
  return rest;
}

/**
 * Splits text into separate actions. "Buy milk and call Sam" is two, but "Sign and return the form" and "go and get
 * it" are each one.
 */
function splitJoinedActions(words: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: joiner, index } of words.matchAll(TODO_BOUNDARY_IN_SENTENCE)) {
    const [part, rest] = [words.slice(from, index), words.slice(index + joiner.length)];
    const isSameErrand =
      !part.includes(" ") ||
      (joiner === " " && /\b(?:make sure|whether|if)\b/i.test(part)) ||
      /^(?:\S+ (?:it|them)|let (?:me|us) know|(?:get|come) back)\b/i.test(rest) ||
      (/^(?:ask|tell|check|confirm|book|find)\b/i.test(rest) &&
        /^(?:call|ring|phone|email|text)\b/i.test(part) &&
        !/^(?:book|check) (?:the|my|a) /i.test(rest));
    if (
      !startsWithActionVerb(rest) ||
      FALSE_IMPERATIVE.test(rest) ||
      isSameErrand ||
      TRAILING_REMARK.test(part)
    )
      continue;
    parts.push(part);
    from = index + joiner.length;
  }
  return [...parts, words.slice(from)].filter((part) => /\p{L}{2}/u.test(trimTrailingFillers(part)));
}
