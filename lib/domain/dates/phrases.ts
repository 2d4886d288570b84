import { addMonths } from "../agenda/days";
import { addDays, type Day } from "../agenda/time";
import { DAY_FORMS } from "./day-forms";
import { endsClause, isMeantAsDate } from "./look-alikes";
import type { Part, Place } from "./parts";
import type { Said } from "./reading";
import { REPEAT_FORMS } from "./repeat-forms";
import { TIME_FORMS } from "./time-forms";

/** A run of adjoining parts, which is used whole or not at all. `end` holds the parts that say when a repeat stops. */
export interface Phrase {
  text: string;
  at: number;
  lead: string;
  parts: Part;
  end: Part;
}

const FORMS = [...REPEAT_FORMS, ...DAY_FORMS, ...TIME_FORMS];
/** How many characters on each side of a phrase are looked at. */
const NEARBY = 60;

const LEAD =
  /(?:(?:due(?: date)?|deadline):? )?(?:(?:on or before|w\/c|(?:the )?week (?:commencing|beginning|of)|no later than|some ?time(?: on)?|(?:at )?around|at about|on|by|before|at|(?:start(?:ing|s)|beginning)(?: on| from| at)?|from|(?:un)?till?|through|thru|end(?:ing|s)(?: on)?) |@ ?)?/iy;
const ENDS_REPEAT = /^(?:(?:un)?til|thr|end)/;
export const DEADLINE_LEAD = /\b(?:due|deadline|by|before|than)\b/i;

/** Finds the phrases that are meant as dates, from left to right. */
export function findPhrases(text: string, said: Said): Phrase[] {
  const phrases: Phrase[] = [];
  let readTo = 0;
  for (const { index } of text.matchAll(/(?<![^\s(])[\w@+]/g)) {
    const run = index < readTo ? undefined : readRun(text, index, said);
    if (!run) continue;
    readTo = index + run.text.length;
    const { needs, ...phrase } = run;
    const before = text.slice(Math.max(0, index - NEARBY), index);
    const after = text.slice(readTo, readTo + NEARBY);
    if (isComplete(phrase) && isMeantAsDate({ ...phrase, before, after }, { ...phrase.parts, needs }))
      phrases.push(phrase);
  }
  return phrases;
}

function isComplete({ parts, end }: Phrase): boolean {
  const hasNothingToShift = parts.shift && !(parts.date ?? parts.weekday ?? parts.week ?? parts.problem);
  return !(parts.unusable ?? end.unusable ?? hasNothingToShift);
}

function readRun(text: string, at: number, said: Said): (Phrase & Pick<Part, "needs">) | undefined {
  const run: Phrase & Pick<Part, "needs"> = { text: "", at, lead: "", parts: {}, end: {} };
  let isEnding = false;
  for (let next = at; ;) {
    const { parts, end } = run;
    const found = readPart(text, next, said, parts, isEnding);
    if (!found) break;
    const {
      lead,
      stop,
      part: { needs, ...part },
    } = found;
    const isFirst = next === at;
    const isDay = Boolean(part.date ?? part.weekday ?? part.week ?? part.shift);
    if (lead && isDay) isEnding = ENDS_REPEAT.test(lead);
    const into = isEnding && isDay ? end : parts;
    const clashes = Object.keys(part).some((key) => key in into && key !== "partOfDay");
    const isSubject =
      !run.lead && /\b(?:for|from|of|about|to) $/i.test(text.slice(Math.max(0, at - NEARBY), at));
    // "The agenda for Monday by Friday" has two dates, and "tomorrow 2nd coat of paint" has one short one.
    if (!isFirst && isDay && (clashes || isSubject) && (DEADLINE_LEAD.test(lead) || lead === "on")) break;
    const isLoose = !isFirst && needs === "end" && !part.clock && !(part.partOfDay && at === 0);
    if (
      isLoose &&
      !endsClause(text.slice(stop, stop + NEARBY)) &&
      !readPart(text, stop + 1, said, parts, isEnding)
    )
      break;
    Object.assign(into, part, clashes && { unusable: true });
    run.text = text.slice(at, stop);
    if (isFirst) Object.assign(run, { lead, needs });
    else run.needs = part.partOfDay && !part.date && run.needs ? "clause" : undefined;
    const gap = /^(?:,? | [-–] )(?=\S)/.exec(text.slice(stop, stop + 4));
    if (!gap) break;
    next = stop + gap[0].length;
  }
  return run.text ? run : undefined;
}

function earliestDay({ today, looksBack }: Said): Day {
  return looksBack ? addDays(addMonths(today, -12), 1) : addMonths(today, -2);
}

/** Reads the longest part that starts here, with or without a lead-in. */
function readPart(text: string, at: number, said: Said, sofar: Part, isEnding: boolean) {
  LEAD.lastIndex = at;
  const led = LEAD.exec(text)?.[0].toLowerCase() ?? "";
  // Without a repeat, "from" and "ends" belong to the title: "the bill from 3 May", "lease ends 3 May".
  const isLead =
    led !== "" &&
    (sofar.repeat ?? sofar.unusable ?? !(ENDS_REPEAT.test(led) || (/^(?:from|starts)/.test(led) && at > 0)));
  let best: { part: Part; lead: string; stop: number } | undefined;
  for (const lead of isLead ? [led, ""] : [""])
    for (const { pattern, read } of FORMS) {
      pattern.lastIndex = at + lead.length;
      const match = pattern.exec(text);
      const stop = pattern.lastIndex;
      if (!match || stop <= (best?.stop ?? 0)) continue;
      const looksAhead = isEnding || ENDS_REPEAT.test(lead) || sofar.repeat?.unit === "year";
      const place: Place = {
        ...said,
        sofar,
        lead: lead.trim(),
        written: match[0],
        before: text.slice(Math.max(0, at - NEARBY), at),
        after: text.slice(stop, stop + NEARBY),
        earliest: looksAhead ? (sofar.date ?? said.today) : earliestDay(said),
      };
      const part = read(
        match.slice(1).map((group?: string) => group?.toLowerCase() ?? ""),
        place,
      );
      if (part) best = { part, lead: place.lead, stop };
    }
  return best;
}
