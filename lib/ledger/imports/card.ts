import { LIMITS } from "@/lib/contracts/limits";
import type { Parsed } from "@/lib/contracts/operations";
import { checkRhythm } from "@/lib/domain/agenda/repeat";
import { addDays, dayOfTime, isDay } from "@/lib/domain/agenda/time";
import { type Arrival, hasEnded, type ImportKind, type ImportRecord } from "@/lib/domain/importing/record";
import { quoted } from "@/lib/domain/importing/words";
import { BLANK_CARD } from "@/lib/domain/work/card";
import { CHASE_AFTER_DAYS } from "@/lib/domain/work/wait";
import type { Reading } from "../context";
import type { Origin } from "../tasks/create-task";
import { repeatOfLine } from "../vault/track-line";
import { cleanLine, cleanList, cleanText, summaryOf, within } from "./clean";

export interface NewCard {
  request: Parsed<"createTask"> & Required<Pick<Parsed<"createTask">, "priority" | "dueOn">>;
  origin: Origin & { status: Arrival };
  doubts: string[];
}

/** Always a to-do, so that no agent can take up work whose policy nobody here has written. */
export function cardFor(ctx: Reading, kind: ImportKind, record: ImportRecord): NewCard {
  const { note, status } = record;
  const doubts = [...record.doubts];
  const repeat = hasEnded(status) ? undefined : repeatOfLine(ctx, record);
  const repeats = repeat !== undefined && checkRhythm(repeat).ok;
  if (record.repeat && !repeats) doubts.push(`${quoted(record.repeat)} could not be read as a repeat.`);

  const title = cleanLine(record.title);
  const summary = summaryOf({
    ...record,
    body: within(title, LIMITS.title) === title ? record.body : `${title}\n\n${record.body}`,
    facts: [...record.facts, ...doubts.map((doubt): [string, string] => ["Note", doubt])],
  });
  if (within(summary, LIMITS.text) !== summary) doubts.push("Its text is too long for a card, and was cut.");
  if ([title, summary].some((text) => text.includes("[secret]"))) doubts.push("A secret in it was masked.");

  const heading = cleanLine(note?.ref.heading ?? "", LIMITS.title);
  return {
    request: {
      title: within(title, LIMITS.title),
      summary: within(summary, LIMITS.text),
      priority: record.priority ?? BLANK_CARD.priority,
      dueOn: record.dueOn,
      plannedOn: record.plannedOn,
      ...(repeats && { repeat }),
      tags: cleanList(record.tags, LIMITS.name),
      projectKey: cleanLine(record.project ?? "", LIMITS.name) || null,
      definitionOfDone: cleanList(record.criteria, LIMITS.line),
      sensitivity: record.sensitivity,
      noteRefs: note ? [{ path: note.ref.path, ...(heading && { heading }) }] : [],
      sourceRefs: [cleanLine(`${kind}: ${record.source}`, LIMITS.line)],
    },
    origin: { status, ...(hasEnded(status) ? ended(ctx, record) : open(ctx, record)) },
    doubts,
  };
}

function open({ now, today }: Reading, { note, wait }: ImportRecord): Omit<Origin, "status"> {
  return {
    unverified: true,
    trackedLine: note?.line ? { path: note.ref.path, text: cleanText(note.line) } : null,
    wait: wait && {
      on: cleanLine(wait.on, LIMITS.line),
      who: null,
      until: null,
      lastVerifiedAt: now,
      chaseOn: wait.chaseOn ?? addDays(today, CHASE_AFTER_DAYS),
    },
  };
}

/** It keeps its own date, or has none, so that it does not pass for work done today. */
function ended({ now, today, settings }: Reading, record: ImportRecord): Omit<Origin, "status"> {
  const past = (time: string | null) => (time !== null && time <= now ? time : null);
  const finished = past(record.finished);
  const last = finished ?? past(record.created);
  const completedOn = record.status === "closed" && finished ? dayOfTime(settings.timeZone, finished) : null;
  return {
    imported: true,
    completedOn: completedOn && completedOn <= today ? completedOn : null,
    ...(last && { movedAt: isDay(last) ? `${last}T00:00:00.000Z` : last }),
  };
}
