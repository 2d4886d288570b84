import { spellMinutes } from "../agenda/clock";
import { spellDay } from "../agenda/days";
import { firstFitting } from "../agenda/repeat";
import type { Day } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { distinct } from "../values";
import type { Priority } from "../work/card";
import { DATES } from "./dates";
import {
  type Around,
  type CapturedFields,
  type Circumstances,
  endsTheLine,
  type Guess,
  phrase,
  type Phrase,
} from "./guess";
import { REPEATS } from "./repeats";

export interface Capture {
  title: string;
  fields: CapturedFields;
  /** In the order of the line. */
  guesses: Guess[];
}

export const MOST_MINUTES = 7 * 24 * 60;

const named = (names: string[], word = "") =>
  names.find((name) => name.toLowerCase().replace(/\s+/g, "-") === word);

const TAG = phrase("#(\\p{L}[\\p{L}\\p{N}/_-]{0,99})", (_, __, written) => ({
  says: `Tag ${written.slice(1)}`,
  fields: { tags: [written.slice(1)] },
}));

/** Each list gives one guess at most. Marks go first, so that a date before them still ends the line. */
const READERS: Phrase[][] = [
  [
    phrase("#(\\S+?)", ([word], { domains }) => {
      const domain = named(domains, word);
      return domain ? { says: `In ${domain}`, fields: { domain } } : undefined;
    }),
  ],
  ...Array.from({ length: 10 }, () => [TAG]),
  [
    phrase("!p?([0-3])", ([level = ""]) => ({
      says: `Priority P${level}`,
      fields: { priority: `P${level}` as Priority },
    })),
  ],
  [phrase("!hard", () => ({ says: "Hard deadline", fields: { dueKind: "hard" } }))],
  [
    phrase("@(\\S+?)", ([word], { contexts }) => {
      const context = named(contexts, word);
      return context ? { says: `Context ${context}`, fields: { context } } : undefined;
    }),
  ],
  [
    phrase(
      "(?:for )?(?:(\\d{1,3}(?:\\.\\d\\d?)?)(?:h| ?hrs?| hours?)(?: ?(\\d\\d?)m(?:ins?)?|(\\d\\d))?|(\\d{1,4})(?:m| ?min(?:ute)?s?))",
      ([hours, rest = "", bare = "", minutes = ""], around) => {
        const estimateMinutes = Math.round(Number(hours) * 60) + Number(`${rest}${bare}${minutes}`);
        if (/\b(?:every|in|within|after|by) $/i.test(around.before)) return undefined;
        // "Buy 5m of cable" takes no five minutes.
        const isTime =
          endsTheLine(around) ||
          [...REPEATS, ...DATES].some(({ pattern }) => around.after.trimStart().search(pattern) === 0);
        return isTime && estimateMinutes > 0 && estimateMinutes <= MOST_MINUTES
          ? { says: `Takes ${spellMinutes(estimateMinutes)}`, fields: { estimateMinutes } }
          : undefined;
      },
    ),
  ],
  [
    phrase("someday", (_, around) =>
      endsTheLine(around) ? { says: "Someday", fields: { someday: true } } : undefined,
    ),
  ],
  REPEATS,
  DATES,
];

/** Reads a line as people type it. What is in quotes or brackets stays in the title, as do the words in `literal`. */
export function captureIn(typed: string, circumstances: Circumstances, literal: string[] = []): Capture {
  const line = typed.trim().replace(/\s+/g, " ");
  const blank = (text: string, at: number, length: number, filler: string) =>
    text.slice(0, at) + filler.repeat(length) + text.slice(at + length);
  let unread = line.replace(/"[^"]*"|“[^”]*”|`[^`]*`|\[\[.*?\]\]/g, (quoted) => "_".repeat(quoted.length));
  let title = line;
  const found: (Guess & { at: number })[] = [];

  for (const phrases of READERS)
    for (const guess of guessesIn(() => unread, phrases, {
      ...circumstances,
      hasRepeat: found.some(({ fields }) => fields.repeat),
    })) {
      const { at, text } = guess;
      const isLiteral = literal.includes(text);
      unread = blank(unread, at, text.length, isLiteral ? "_" : " ");
      if (isLiteral) continue;
      title = blank(title, at, text.length, " ");
      found.push(guess);
      break;
    }

  title = title
    .replace(/[,;]? {2,}(?=[,.;!?](?: |$))/g, "")
    .replace(/ +/g, " ")
    .replace(/^[ ,;]+|[ ,;]+$/g, "");
  // Without any words left, the line itself was the title.
  if (!title) return { title: line, fields: {}, guesses: [] };
  const guesses = found.sort((a, b) => a.at - b.at).map(({ at: _at, ...guess }) => guess);
  const tags = distinct(guesses.flatMap(({ fields }) => fields.tags ?? []));
  const fields = guesses.reduce<CapturedFields>((all, guess) => ({ ...all, ...guess.fields }), {});
  return {
    title,
    fields: { ...fields, ...(tags.length > 0 && { tags }) },
    guesses: guesses.map((guess) => withStart(guess, fields, circumstances.today)),
  };
}

/** The last in the line first, since that is where people put them. */
function* guessesIn(
  unread: () => string,
  phrases: Phrase[],
  circumstances: Omit<Around, "before" | "after">,
) {
  for (const one of phrases)
    for (const match of [...unread().matchAll(one.pattern)].reverse()) {
      const [[text, ...groups], at] = [match, match.index];
      const around = {
        ...circumstances,
        before: unread().slice(0, at),
        after: unread().slice(at + text.length),
      };
      const meaning = one.read(
        groups.map((part?: string) => part?.toLowerCase() ?? ""),
        around,
        text,
      );
      if (meaning) yield { ...meaning, text, at };
    }
}

function withStart(guess: Guess, { dueOn }: CapturedFields, today: Day): Guess {
  const { repeat } = guess.fields;
  return repeat && !dueOn
    ? { ...guess, says: `${guess.says}, from ${spellDay(firstFitting(repeat, today))}` }
    : guess;
}

export function checkCapture({ guesses }: Capture): Decision {
  const bad = guesses.find(({ problem }) => problem);
  return bad?.problem
    ? refuseField(
        "text",
        `“${bad.text}”: ${bad.problem}`,
        "Correct it, or put it in quotes to keep it in the title.",
      )
    : accept();
}
