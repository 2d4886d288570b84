import type { CardLinks, NoteFinding } from "@/lib/domain/notes/finding";
import { casesListedIn } from "@/lib/domain/notes/properties";
import { hasPlace } from "@/lib/domain/notes/sections";
import { isOpenLine } from "@/lib/domain/notes/task-line";
import { taskNoteOf } from "@/lib/domain/notes/task-note";
import { isSourceNote } from "@/lib/domain/routing/source-note";
import { distinct } from "@/lib/domain/values";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Facts } from "../index/schema";
import type { Checked } from "./check";
import { describeMissing, isOutOfSight } from "./links";

/** Where cards and notes disagree. */
export function checkCards({ links, knowledgeOnly }: CardLinks, vault: Checked): NoteFinding[] {
  const { notes } = vault;
  const cardsOf = new Map<string, CardLinks["links"]>();
  for (const link of links) cardsOf.set(link.path, [...(cardsOf.get(link.path) ?? []), link]);

  return [
    // Finished work keeps its links as a record, and nobody needs to mend them.
    ...links
      .filter(({ open, path }) => open && !isOutOfSight(path, vault))
      .flatMap((link) => checkRef(link, notes.get(link.path))),
    ...[...notes.values()].flatMap((note) => {
      const cards = cardsOf.get(note.path) ?? [];
      return [
        ...(links.length > 0 ? oneWay(note, cards) : []),
        ...(knowledgeOnly && !note.isTemplate ? untracked(note, cards) : []),
      ];
    }),
  ];
}

function checkRef(
  { ref, path, heading }: CardLinks["links"][number],
  note: Facts | undefined,
): NoteFinding[] {
  if (!note)
    return [
      { rule: "broken_note_ref", path, line: 1, detail: `${ref} links to this note, which is not there.` },
    ];
  if (heading === undefined || note.problem?.rule === "unreadable" || hasPlace(note, heading)) return [];
  return [
    {
      rule: "missing_heading",
      path,
      line: 1,
      detail: `${ref} links here, but ${describeMissing(path, heading)}`,
    },
  ];
}

/** Only for a note that lists its cases: no note has to. */
function oneWay(note: Facts, cards: CardLinks["links"]): NoteFinding[] {
  const listed = casesListedIn(note.properties);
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

function untracked({ path, taskLines, properties }: Facts, cards: CardLinks["links"]): NoteFinding[] {
  const lines = taskLines.filter(
    (line) => isOpenLine(line) && line.text !== "" && !cards.some(({ tracks }) => tracks === line.text),
  );
  const whole = taskNoteOf(properties)?.open && cards.length === 0 ? [{ line: 1, text: noteName(path) }] : [];
  return [...whole, ...lines].map(({ line, text }) => ({
    rule: "untracked_task",
    path,
    line,
    detail: `No card tracks "${text}".`,
  }));
}
