import {
  ASIDE,
  BEFORE_AN_ORDER,
  COMMITMENTS,
  type Cue,
  FILLER,
  IDLE,
  JOINER,
  LIST_HEADING,
  LOOSE_END,
  NEGATION,
  NO_ORDER,
  OPENERS,
  OTHER_HEADING,
  REQUESTS,
  SECOND_THOUGHT,
} from "./cues";
import { BULLET, sentencesIn } from "./sentences";
import { DETERMINERS, isOrdinary, NO_ERRAND, VERBS } from "./words";

export interface Errand {
  words: string;
  /** The sentence that it is from, and the part of that before it. */
  sentence: string;
  lead: string;
  /** Other words that may name the day, such as what the owner said to it. */
  answer?: string;
  implied?: boolean;
}

const matcher = (cues: Cue[]) => ({
  cues,
  pattern: new RegExp(`(?<![\\w'])(?:${cues.map(({ pattern }) => `(${pattern})`).join("|")})`, "gi"),
});
const MATCHERS = { own: matcher(COMMITMENTS), asked: matcher(REQUESTS) };

/**
 * `own` reads the text as the owner's, and `asked` as somebody else's to the owner.
 * An order with no cue ("Send the files") counts only where `takesOrders`: from a stranger it is as often an advertisement.
 */
export function errandsIn(
  text: string,
  voice: keyof typeof MATCHERS,
  takesOrders = voice === "own",
): Errand[] {
  let heading = "";
  let inList = false;
  return sentencesIn(text).flatMap((sentence) => {
    const [bullet, box] = BULLET.exec(sentence) ?? [];
    const said = tidied(sentence.slice(bullet?.length));
    if (bullet && /^\[[xX]\]/.test(said)) return [];
    if (bullet && (inList || box)) return { words: withVerbOf(heading, said), sentence, lead: "" };
    if (bullet && OTHER_HEADING.test(heading)) return [];
    if (!bullet) {
      heading = /^#|^\S+$|:\**$/.test(sentence) ? sentence : "";
      inList =
        LIST_HEADING.test(sentence) ||
        (sentence.endsWith(":") && sentence.replace(/:$/, " ").search(MATCHERS[voice].pattern) !== -1);
      if (inList) return [];
    }

    const cued = cuedIn(said, voice);
    const order =
      (takesOrders || bullet) && !said.endsWith("?") ? orderIn(cued[0]?.lead ?? said, voice) : undefined;
    const all = [...(order ? [{ ...order, sentence }] : []), ...cued];
    return all.flatMap((errand) => apart(errand.words).map((words) => ({ ...errand, words })));
  });
}

/** "Could you send:" lends its verb to each line under it. */
function withVerbOf(heading: string, line: string): string {
  const verb = /\b(?:you|please|to) (\w+)(?: me| us| over| the following){0,2}:$/i.exec(heading)?.[1] ?? "";
  return VERBS.has(verb) && verb !== "do" && !startsErrand(line) ? `${verb} ${line}` : line;
}

/** Without the stumbles of speech. */
function tidied(said: string): string {
  return said
    .replace(FILLER, "")
    .replace(/\b(need to|have to|the|to|i),? (?=\1 )/gi, "")
    .replace(SECOND_THOUGHT, "");
}

function orderIn(said: string, voice: keyof typeof MATCHERS): Pick<Errand, "words" | "lead"> | undefined {
  const opening = said.replace(OPENERS, "");
  const later = voice === "own" ? [...opening.matchAll(BEFORE_AN_ORDER)] : [];
  return [0, ...later.slice(0, 8).map(({ 0: mark, index }) => index + mark.length)]
    .map((at) => ({ words: opening.slice(at), lead: opening.slice(0, at) }))
    .find(
      ({ words, lead }) =>
        startsErrand(words) &&
        !NO_ORDER.test(words) &&
        !/^(?:don't|do not|no need)\b/i.test(lead) &&
        (voice === "own" || /^\S+ (?:me|us|the|an?|your|it|them|over|up)\b/i.test(words)),
    );
}

function cuedIn(sentence: string, voice: keyof typeof MATCHERS): (Errand & { cue: string })[] {
  const { cues, pattern } = MATCHERS[voice];
  const matches = [...sentence.matchAll(pattern)]
    .map((match) => ({
      at: match.index,
      end: match.index + match[0].length,
      cue: cues[match.slice(1).findIndex((group: string | undefined) => group !== undefined)],
    }))
    // "Can you let me know" is one request.
    .filter(({ at, end }, index, all) => at !== end || all[index - 1]?.end !== at)
    .filter(
      ({ end, cue }) => !cue?.weak || startsErrand(sentence.slice(end)) || takesAnObject(sentence.slice(end)),
    );

  return matches
    .flatMap(({ at, end, cue }, index) => {
      const lead = sentence.slice(matches[index - 1]?.end, at);
      const words = sentence.slice(end, matches[index + 1]?.at);
      const said = sentence.slice(at, end);
      if (NEGATION.test(lead) || IDLE.test(sentence) || (!cue?.verb && NO_ERRAND.test(words))) return [];
      const plain = /mind $/i.test(said) ? words.replace(/^\w+ing/, plainVerb) : words;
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

function plainVerb(gerund: string): string {
  const stem = gerund.slice(0, -3).toLowerCase();
  return [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => VERBS.has(verb)) ?? stem;
}

function startsErrand(words: string): boolean {
  return VERBS.has(/^[\w-]+(?= )/.exec(words)?.[0].toLowerCase() ?? "") && !NO_ERRAND.test(words);
}

/** After a cue, a word that is not in the list is still a verb if a thing follows it: "descale the kettle". */
function takesAnObject(words: string): boolean {
  const [verb = "", next = ""] = words.toLowerCase().split(" ", 2);
  return (
    /^[a-z-]{3,}$/.test(verb) &&
    !isOrdinary(verb) &&
    !/^(?:miss|leave|keep)$|(?:ly|[^e]ed|\w{3}ing)$/.test(verb) &&
    DETERMINERS.has(next)
  );
}

export function withoutLooseEnds(words: string): string {
  let rest = words;
  for (let end; (end = LOOSE_END.exec(rest.slice(-12))?.[0]);) rest = rest.slice(0, -end.length);
  return rest;
}

/** "Buy milk and call Sam" is two. "Sign and return the form" and "go and get it" are one. */
function apart(words: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: joiner, index } of words.matchAll(JOINER)) {
    const [part, rest] = [words.slice(from, index), words.slice(index + joiner.length)];
    const isSameErrand =
      !part.includes(" ") ||
      (joiner === " " && /\b(?:make sure|whether|if)\b/i.test(part)) ||
      /^(?:\S+ (?:it|them)|let (?:me|us) know|(?:get|come) back)\b/i.test(rest) ||
      (/^(?:ask|tell|check|confirm|book|find)\b/i.test(rest) &&
        /^(?:call|ring|phone|email|text)\b/i.test(part) &&
        !/^(?:book|check) (?:the|my|a) /i.test(rest));
    if (!startsErrand(rest) || NO_ORDER.test(rest) || isSameErrand || ASIDE.test(part)) continue;
    parts.push(part);
    from = index + joiner.length;
  }
  return [...parts, words.slice(from)].filter((part) => /\p{L}{2}/u.test(withoutLooseEnds(part)));
}
