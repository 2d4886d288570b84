import { bornIn } from "../agenda/birthday";
import type { Day } from "../agenda/time";
import { plain } from "../search/snippet";
import { keysOf } from "../values";
import { noteName } from "../work/note-ref";
import type { Note } from "./note";
import { textsOf } from "./properties";
import { isOpenLine } from "./task-line";
import { taskNoteOf } from "./task-note";

export type DatedField = "dueOn" | "plannedOn" | "chaseOn";

/** Something in a note that has a day. */
export interface Dated {
  kind: "line" | "note" | "birthday";
  field: DatedField | "born";
  day: string;
  /** Zero for the note as a whole. */
  line: number;
  text: string;
}

export interface DatedQuestion {
  kind: Dated["kind"];
  field: Dated["field"];
  from: string;
  to: string;
  /** Lines to leave out, each as its path and text. */
  except?: [string, string][];
  limit?: number;
}

const PEOPLE_LIST = /^(people|birthdays)$/i;
const NAME_AND_DATE = /^[^:,|(–—\d]+(?:[:,|(–—]| - ) *(?:\d{4}-)?\d\d-\d\d[) |]*$/;
const MOST_LINE_LENGTH = 500;

export function datedIn(note: Note): Dated[] {
  if (note.isTemplate || isTemplatePath(note.path)) return [];
  const days = (
    kind: Dated["kind"],
    line: number,
    text: string,
    of: Partial<Record<DatedField, Day | null>>,
  ) =>
    (["dueOn", "plannedOn", "chaseOn"] as const).flatMap((field) => {
      const day = of[field];
      // What is planned for the day on which it is due needs saying once.
      return day && !(field === "plannedOn" && day === of.dueOn) ? { kind, field, day, line, text } : [];
    });
  const task = taskNoteOf(note.properties);
  return [
    ...note.taskLines.filter(isOpenLine).flatMap((line) => days("line", line.line, line.text, line)),
    ...(task?.open ? days("note", 0, noteName(note.path), task) : []),
    ...birthdaysIn(note),
  ];
}

export function isTemplatePath(path: string): boolean {
  return /(^|\/)_?templates?\//i.test(path);
}

function birthdaysIn({ path, properties, body, bodyLine }: Note): Dated[] {
  const birthday = (line: number, text: string, written: string): Dated[] => {
    const day = bornIn(written);
    return day && text ? [{ kind: "birthday", field: "born", day, line, text }] : [];
  };
  const property = keysOf(properties).find((name) => name.toLowerCase() === "birthday");
  const own = birthday(0, noteName(path), (property && textsOf(properties[property])[0]) ?? "");
  if (!PEOPLE_LIST.test(noteName(path))) return own;

  // In a list of people a date could be anything, so it must stand alone or be called a birthday.
  const saysSo = (text: string) => /birthday|\bborn\b|\bb\. |🎂/iu.test(text);
  let isUnder = saysSo(noteName(path));
  let isElsewhere = false;
  const listed = body.split("\n").flatMap((whole, index) => {
    const text = whole.slice(0, MOST_LINE_LENGTH);
    if (/^(?:##+ |\|)/.test(text)) isElsewhere = true;
    if (/^#+ /.test(text)) isUnder = saysSo(`${noteName(path)} ${text}`);
    else if (text.startsWith("|") && saysSo(text)) isUnder = true;
    const [, entry] = /^\s*(?:[-*+] |\d+\. |\|)\s*(?:\[.\] )?(.*)/.exec(text) ?? [];
    if (!entry || !(isUnder || saysSo(entry) || (!isElsewhere && NAME_AND_DATE.test(plain(entry).trim()))))
      return [];
    const [name = ""] = plain(entry).split(/[:,;|(–—🎂]| - |\bbirthday\b|\bborn\b|\bb\. |\d/iu);
    return birthday(
      bodyLine + index,
      name.replace(/[*_]/g, "").trim(),
      entry.replace(/^.*?(?:birthday|\bborn\b|🎂)(?=.*\d)/iu, ""),
    );
  });
  return [...own, ...listed];
}
