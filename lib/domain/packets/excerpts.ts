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
  if (asked !== undefined)
    return [
      {
        path,
        heading: heading ?? null,
        text: asked,
        tier: EXCERPT_PRIORITY.asked,
        ...(normaliseHeading(heading ?? "") === "log" && { keep: "end" }),
      },
    ];

  const [now, log] = [findNoteSection(headings, "Now"), findNoteSection(headings, "Log")];
  const facts = formatPropertyLines(properties);
  const rest = [
    facts.join("\n"),
    selectBodyLines(note, (line) => !isLineInSection(now, line) && !isLineInSection(log, line)),
  ]
    .join("\n\n")
    .trim();
  const passages: NoteExcerpt[] = [
    {
      path,
      heading: "Now",
      text: selectBodyLines(note, (line) => isLineInSection(now, line) && !isLineInSection(log, line)),
      tier: EXCERPT_PRIORITY.asked,
    },
    { path, heading: null, text: rest, tier: now ? EXCERPT_PRIORITY.rest : EXCERPT_PRIORITY.asked },
    {
      path,
      heading: "Log",
      text: selectBodyLines(note, (line) => isLineInSection(log, line)),
      tier: EXCERPT_PRIORITY.log,
      keep: "end",
    },
  ];
  return passages.filter(({ text }) => text !== "");
}

/** Shares a budget of bytes among excerpts. Returns each one's shortened text, or undefined if it was left out. */
export function fitExcerptsToBudget(passages: NoteExcerpt[], room: number): (string | undefined)[] {
  const texts = new Map<NoteExcerpt, string>();
  const sizes = new Map(passages.map((passage) => [passage, utf8ByteLength(passage.text)]));
  let left = room;
  for (const tier of Object.values(EXCERPT_PRIORITY)) {
    const peers = passages.filter((passage) => passage.tier === tier);
    // Reserve some space for later tiers, so that a long Now section cannot crowd out the rest of the linked notes.
    const later = passages.filter((passage) => passage.tier > tier && passage.tier < EXCERPT_PRIORITY.nearby);
    const held = Math.min(
      left / 4,
      later.reduce((sum, passage) => sum + (sizes.get(passage) ?? 0), 0),
    );
    // Short excerpts are served first, so that the space they do not use goes to the long ones.
    const served = peers
      .slice(0, Math.floor((left - held) / MIN_EXCERPT_BYTES))
      .sort((a, b) => (sizes.get(a) ?? 0) - (sizes.get(b) ?? 0));
    for (const [index, passage] of served.entries()) {
      const text = (passage.keep ? truncateStartToBytes : truncateToBytes)(
        passage.text,
        Math.floor((left - held) / (served.length - index)),
      );
      texts.set(passage, text);
      left -= utf8ByteLength(text);
    }
  }
  return passages.map((passage) => texts.get(passage));
}
