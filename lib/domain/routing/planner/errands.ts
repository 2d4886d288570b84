import {
  ASIDE,
  COMMITMENTS,
  type Cue,
  JOINER,
  LIST_HEADING,
  LOOSE_ENDS,
  NEGATION,
  OPENERS,
  REQUESTS,
} from "./cues";
import { BULLET, sentencesIn } from "./sentences";
import { NO_ERRAND, VERBS } from "./words";

export interface Errand {
  words: string;
  /** The sentence that it is from, and the part of that before it. */
  sentence: string;
  lead: string;
}

const matcher = (cues: Cue[]) => ({
  cues,
  pattern: new RegExp(cues.map(({ pattern }) => `(?<![\\w'])(${pattern})`).join("|"), "gi"),
});
const MATCHERS = { own: matcher(COMMITMENTS), asked: matcher(REQUESTS) };

/** `own` reads the text as the owner's, and `asked` as somebody else's to the owner. */
export function errandsIn(text: string, voice: keyof typeof MATCHERS): Errand[] {
  let inList = false;
  return sentencesIn(text).flatMap((sentence) => {
    const [bullet, box] = BULLET.exec(sentence) ?? [];
    const said = sentence
      .slice(bullet?.length)
      .replace(/\b(?:um+|uh+|erm|you know|like),? /gi, (filler) =>
        /^(?:u|e|.*,)/i.test(filler) ? "" : filler,
      );
    if (bullet && /^\[[xX]\]/.test(said)) return [];
    if (bullet && (inList || box)) return { words: said, sentence, lead: "" };
    if (!bullet)
      inList =
        LIST_HEADING.test(sentence) ||
        (sentence.endsWith(":") && sentence.replace(/:$/, " ").search(MATCHERS[voice].pattern) !== -1);
    if (!bullet && inList) return [];

    const cued = cuedIn(said, voice);
    // An order with no cue is an errand only in the owner's mouth: in a mail it is as often an advertisement.
    const opening = (cued[0]?.lead ?? said).replace(OPENERS, "");
    const isOrder =
      voice === "own" &&
      startsErrand(opening) &&
      !said.endsWith("?") &&
      !/^\S+ (?:with|from|is|was|went|has|said)\b/i.test(opening);
    const all = [...(isOrder ? [{ words: opening, sentence, lead: "" }] : []), ...cued];
    return all.flatMap((errand) => apart(errand.words).map((words) => ({ ...errand, words })));
  });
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
    .filter(({ end, cue }) => !cue?.weak || startsErrand(sentence.slice(end)));

  return matches
    .flatMap(({ at, end, cue }, index) => {
      const lead = sentence.slice(matches[index - 1]?.end, at);
      const words = sentence.slice(end, matches[index + 1]?.at);
      const said = sentence.slice(at, end);
      const isIdle = /^if you (?:have|need|would like|want|wish|no longer|did not|didn't)\b/i.test(sentence);
      if (NEGATION.test(lead) || isIdle || (!cue?.verb && NO_ERRAND.test(words))) return [];
      const plain = /mind $/i.test(said) ? words.replace(/^\w+ing/, plainVerb) : words;
      return {
        words: cue?.verb ? `${cue.verb} ${words}` : plain,
        sentence,
        lead: index === 0 ? lead : "",
        cue: said,
      };
    })
    .map((errand) => (/^remind me \S+ .*to $/i.test(errand.cue) ? { ...errand, lead: errand.cue } : errand));
}

function plainVerb(gerund: string): string {
  const stem = gerund.slice(0, -3).toLowerCase();
  return [stem, `${stem}e`, stem.slice(0, -1)].find((verb) => VERBS.has(verb)) ?? stem;
}

function startsErrand(words: string): boolean {
  return VERBS.has(/^[\w-]+(?= )/.exec(words)?.[0].toLowerCase() ?? "") && !NO_ERRAND.test(words);
}

/** "Buy milk and call Sam" is two. "Sign and return the form" and "go and get it" are one. */
function apart(words: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: joiner, index } of words.matchAll(JOINER)) {
    const [part, rest] = [words.slice(from, index), words.slice(index + joiner.length)];
    const isSameErrand =
      !part.includes(" ") ||
      /^(?:\S+ (?:it|them|him|her)|let (?:me|us) know|(?:get|come) back)\b/i.test(rest) ||
      (/^(?:ask|tell|check|confirm|book|find)\b/i.test(rest) &&
        /^(?:call|ring|phone|email|text)\b/i.test(part) &&
        !/^(?:book|check) (?:the|my|a) /i.test(rest));
    if (!startsErrand(rest) || isSameErrand || ASIDE.test(part)) continue;
    parts.push(part);
    from = index + joiner.length;
  }
  return [...parts, words.slice(from)].filter((part) => /\p{L}{2}/u.test(part.replace(LOOSE_ENDS, "")));
}
