import type { Note } from "../notes/note";
import { formatPropertyLines } from "../notes/properties";
import {
  findNoteSection,
  normaliseHeading,
  isLineInSection,
  selectBodyLines,
  getSectionOrBlockText,
} from "../notes/sections";
import { utf8ByteLength, truncateToBytes, truncateStartToBytes } from "../text";
import { sum } from "../values";

/** A passage from a note that may be included in a task's packet. */
export interface NoteExcerpt {
  path: string;
  heading: string | null;
  text: string;
  /** The excerpt's priority. Excerpts in lower tiers are given space first. */
  tier: number;
  /** Keeps the end of the text when shortening it. This suits a Log, whose last lines matter most. */
  keep?: "end";
}

export const EXCERPT_PRIORITY = { asked: 0, rest: 1, log: 2, nearby: 3 };
/** The smallest useful excerpt, in bytes. Anything shorter is not worth the space that its citation takes. */
const MIN_EXCERPT_BYTES = 160;

/**
 * Splits a note into excerpts: its Now section, the rest of its content, and then its Log. If `heading` is given and
 * found, only that section is returned.
 */
export function splitNoteIntoExcerpts(note: Note, heading: string | undefined): NoteExcerpt[] {
  const { path, headings, properties } = note;
  const asked = heading === undefined ? undefined : getSectionOrBlockText(note, heading);
  if (heading !== undefined && asked !== undefined) {
    const isLog = normaliseHeading(heading) === "log";
    return [{ path, heading, text: asked, tier: EXCERPT_PRIORITY.asked, ...(isLog && { keep: "end" }) }];
  }

  const now = findNoteSection(headings, "Now");
  const log = findNoteSection(headings, "Log");
  const nowText = selectBodyLines(note, (line) => isLineInSection(now, line) && !isLineInSection(log, line));
  const logText = selectBodyLines(note, (line) => isLineInSection(log, line));
  const body = selectBodyLines(note, (line) => !isLineInSection(now, line) && !isLineInSection(log, line));
  const rest = `${formatPropertyLines(properties).join("\n")}\n\n${body}`.trim();
  const excerpts: NoteExcerpt[] = [
    { path, heading: "Now", text: nowText, tier: EXCERPT_PRIORITY.asked },
    { path, heading: null, text: rest, tier: now ? EXCERPT_PRIORITY.rest : EXCERPT_PRIORITY.asked },
    { path, heading: "Log", text: logText, tier: EXCERPT_PRIORITY.log, keep: "end" },
  ];
  return excerpts.filter(({ text }) => text !== "");
}

/** Shares a budget of bytes among excerpts. Returns each one's shortened text, or undefined if it was left out. */
export function fitExcerptsToBudget(excerpts: NoteExcerpt[], room: number): (string | undefined)[] {
  const texts = new Map<NoteExcerpt, string>();
  const sizeOf = ({ text }: NoteExcerpt) => utf8ByteLength(text);
  let left = room;
  for (const tier of Object.values(EXCERPT_PRIORITY)) {
    const peers = excerpts.filter((excerpt) => excerpt.tier === tier);
    // Reserve some space for later tiers, so that a long Now section cannot crowd out the rest of the linked notes.
    const later = excerpts.filter((excerpt) => excerpt.tier > tier && excerpt.tier < EXCERPT_PRIORITY.nearby);
    const reserved = Math.min(left / 4, sum(later.map(sizeOf)));
    // Short excerpts are served first, so that the space they do not use goes to the long ones.
    const served = peers
      .slice(0, Math.floor((left - reserved) / MIN_EXCERPT_BYTES))
      .sort((a, b) => sizeOf(a) - sizeOf(b));
    for (const [index, excerpt] of served.entries()) {
      const share = Math.floor((left - reserved) / (served.length - index));
      const text = (excerpt.keep ? truncateStartToBytes : truncateToBytes)(excerpt.text, share);
      texts.set(excerpt, text);
      left -= utf8ByteLength(text);
    }
  }
  return excerpts.map((excerpt) => texts.get(excerpt));
}
