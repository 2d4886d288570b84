import type { CardLinksToCheck, VaultCheckFinding } from "@/lib/domain/notes/finding";
import { parseCasesProperty } from "@/lib/domain/notes/properties";
import { hasHeadingOrBlock } from "@/lib/domain/notes/sections";
import { isOpenTaskLine } from "@/lib/domain/notes/task-line";
import { parseTaskNote } from "@/lib/domain/notes/task-note";
import { isSourceNote } from "@/lib/domain/intake/source-note";
import { distinct } from "@/lib/domain/values";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { NoteMetadata } from "../index/schema";
import type { VaultCheckContext } from "./check";
import { describeMissingHeading, isInUnreadableFolder } from "./links";

/**
 * Reports where cards and notes disagree: broken links to notes, one-way links, and tasks in notes that no card
 * tracks.
 */
export function checkCardNoteLinks(
  { links, knowledgeOnly }: CardLinksToCheck,
  vault: VaultCheckContext,
): VaultCheckFinding[] {
  const { notes } = vault;
  const cardsOf = new Map<string, CardLinksToCheck["links"]>();
  for (const link of links) cardsOf.set(link.path, [...(cardsOf.get(link.path) ?? []), link]);

  return [
    // Only open cards are checked. Finished cards keep their links as a record, and nobody needs to fix those.
    ...links
      .filter(({ open, path }) => open && !isInUnreadableFolder(path, vault))
      .flatMap((link) => checkNoteRef(link, notes.get(link.path))),
    ...[...notes.values()].flatMap((note) => {
      const cards = cardsOf.get(note.path) ?? [];
      return [
        ...(links.length > 0 ? findOneWayLinks(note, cards) : []),
        ...(knowledgeOnly && !note.isTemplate ? findUntrackedTasks(note, cards) : []),
      ];
    }),
  ];
}

function checkNoteRef(
  { ref, path, heading }: CardLinksToCheck["links"][number],
  note: NoteMetadata | undefined,
): VaultCheckFinding[] {
  if (!note)
    return [
      { rule: "broken_note_ref", path, line: 1, detail: `${ref} links to this note, which is not there.` },
    ];
  if (heading === undefined || note.problem?.rule === "unreadable" || hasHeadingOrBlock(note, heading))
    return [];
  return [
    {
      rule: "missing_heading",
      path,
      line: 1,
      detail: `${ref} links here, but ${describeMissingHeading(path, heading)}`,
    },
  ];
}

/**
 * Reports mismatches between a note's `cases` property and the cards that link to it. Notes without the property are
 * skipped.
 */
function findOneWayLinks(note: NoteMetadata, cards: CardLinksToCheck["links"]): VaultCheckFinding[] {
  const listed = parseCasesProperty(note.properties);
  if (!listed || isSourceNote(note.properties)) return [];
  const linked = cards.map(({ ref }) => ref);
  const owed = cards
    .filter(({ ref, open, hidden }) => open && !hidden && ref.startsWith("C-"))
    .map(({ ref }) => ref);
  const details = [
    ...listed
      .filter((ref) => !linked.includes(ref))
      .map((ref) => `It lists ${ref}, which does not link to it.`),
    ...distinct(owed)
      .filter((ref) => !listed.includes(ref))
      .map((ref) => `${ref} links to it, and is missing from its cases.`),
  ];
  return details.map((detail) => ({
    rule: "one_way_link",
    path: note.path,
    line: note.propertyLines.cases ?? 1,
    detail,
  }));
}

function findUntrackedTasks(
  { path, taskLines, properties }: NoteMetadata,
  cards: CardLinksToCheck["links"],
): VaultCheckFinding[] {
  const lines = taskLines.filter(
    (line) => isOpenTaskLine(line) && line.text !== "" && !cards.some(({ tracks }) => tracks === line.text),
  );
  const whole =
    parseTaskNote(properties)?.open && cards.length === 0 ? [{ line: 1, text: noteNameFromPath(path) }] : [];
  return [...whole, ...lines].map(({ line, text }) => ({
    rule: "untracked_task",
    path,
    line,
    detail: `No card tracks "${text}".`,
  }));
}
