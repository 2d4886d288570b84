import type { Day } from "../agenda/time";
import { parseBirthDate } from "../dates/written";
import { stripMarkdown } from "../search/snippet";
import { noteNameFromPath } from "../work/note-ref";
import type { Note } from "./note";
import { propertyToStrings } from "./properties";
import { isOpenTaskLine } from "./task-line";
import { parseTaskNote } from "./task-note";

export type TaskDateField = "dueOn" | "plannedOn" | "chaseOn";

export interface DatedNoteEntry {
  kind: "line" | "note" | "birthday";
  field: TaskDateField | "born";
  day: string;
  /** The entry's line number, or zero if the entry is the note as a whole. */
  line: number;
  text: string;
}

export interface DatedEntryQuery {
  kind: DatedNoteEntry["kind"];
  field: DatedNoteEntry["field"];
  from: string;
  to: string;
  /** The lines to exclude, each given as its note's path and its text. */
  except?: [string, string][];
  /** The domains whose notes to exclude. A note's domain is its `domain` property, or else its top folder. */
  exceptDomains?: string[];
  limit?: number;
}

const PEOPLE_LIST_NOTE_NAME = /^(people|birthdays)$/i;
const NAME_AND_DATE = /^[^:,|(–—\d]+(?:[:,|(–—]| - ) *(?:\d{4}-)?\d\d-\d\d[) |]*$/;
const MAX_LINE_LENGTH = 500;

export function findDatedEntries(note: Note): DatedNoteEntry[] {
  if (note.isTemplate || isTemplatePath(note.path)) return [];
  const days = (
    kind: DatedNoteEntry["kind"],
    line: number,
    text: string,
    of: Partial<Record<TaskDateField, Day | null>>,
  ) =>
    (["dueOn", "plannedOn", "chaseOn"] as const).flatMap((field) => {
      const day = of[field];
      // A task that is planned for its due date is listed only once, as due.
      return day && !(field === "plannedOn" && day === of.dueOn) ? { kind, field, day, line, text } : [];
    });
  const task = parseTaskNote(note.properties);
  return [
    ...note.taskLines.filter(isOpenTaskLine).flatMap((line) => days("line", line.line, line.text, line)),
    ...(task?.open ? days("note", 0, noteNameFromPath(note.path), task) : []),
    ...findBirthdays(note),
  ];
}

export function isTemplatePath(path: string): boolean {
  return /(^|\/)_?templates?\//i.test(path);
}

function findBirthdays({ path, properties, body, bodyLine }: Note): DatedNoteEntry[] {
  const birthday = (line: number, text: string, written: string): DatedNoteEntry[] => {
    const day = parseBirthDate(written);
    return day && text ? [{ kind: "birthday", field: "born", day, line, text }] : [];
  };
  const noteName = noteNameFromPath(path);
  const [, value] = Object.entries(properties).find(([name]) => name.toLowerCase() === "birthday") ?? [];
  const own = birthday(0, noteName, propertyToStrings(value)[0] ?? "");
  if (!PEOPLE_LIST_NOTE_NAME.test(noteName)) return own;

  // In a list of people a date could mean anything. It counts only if it is labelled as a birthday, or is all that
  // follows a name.
  const mentionsBirthday = (text: string) => /birthday|\bborn\b|\bb\. |🎂/iu.test(text);
  let isBirthdayList = mentionsBirthday(noteName);
  let isElsewhere = false;
  const listed = body.split("\n").flatMap((whole, index) => {
    const text = whole.slice(0, MAX_LINE_LENGTH);
    if (/^(?:##+ |\|)/.test(text)) isElsewhere = true;
    if (/^#+ /.test(text)) isBirthdayList = mentionsBirthday(`${noteName} ${text}`);
    else if (text.startsWith("|") && mentionsBirthday(text)) isBirthdayList = true;
    const [, entry] = /^\s*(?:[-*+] |\d+\. |\|)\s*(?:\[.\] )?(.*)/.exec(text) ?? [];
    if (
      !entry ||
      !(
        isBirthdayList ||
        mentionsBirthday(entry) ||
        (!isElsewhere && NAME_AND_DATE.test(stripMarkdown(entry).trim()))
      )
    )
      return [];
    const [name = ""] = stripMarkdown(entry).split(/[:,;|(–—🎂]| - |\bbirthday\b|\bborn\b|\bb\. |\d/iu);
    return birthday(
      bodyLine + index,
      name.replace(/[*_]/g, "").trim(),
      entry.replace(/^.*?(?:birthday|\bborn\b|🎂)(?=.*\d)/iu, ""),
    );
  });
  return [...own, ...listed];
}
