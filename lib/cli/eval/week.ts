import { WEEKDAYS, weekdayOf, weekdayOnOrAfter } from "@/lib/domain/agenda/days";
import { dayInTimeZone, isTimeZone } from "@/lib/domain/agenda/time";
import { localTimeToInstant } from "@/lib/domain/agenda/time-of-day";
import { parseWrittenDay } from "@/lib/domain/dates/written";
import { parseNoteRow, type WeekNote, writeNoteText } from "./week-notes";
import { type Correspondent, parseItem, type WeekItem } from "./week-items";

/** Some days of an invented life: the notes at the start, what comes in, and what should come of it. */
export interface Week {
  file: string;
  owner: Correspondent;
  timeZone: string;
  /** The text of each note, by path. */
  notes: Record<string, string>;
  items: WeekItem[];
}

interface Line {
  number: number;
  text: string;
}

const OWNER = /The owner is ([^<>]+?) <([^<>\s]+@[^<>\s]+)>,? in ([\w/+-]+)/;
const FIRST_DAY = /(\d\d? \p{L}+ \d{4}) is an? (\p{L}+)/u;
const ITEM = /^(\d+)\. \*\*(.+?), (\p{L}+) (\d\d?:\d\d)(?:, ["“](.*?)["”])?\.?\*\*\s*(.*)$/u;
const RESULT = /^\s+- (.+)$/;
const TABLE_HEAD = /^\|\s*note\s*\||^[|\s:-]+$/i;

/** Reads a week. An error names the file and the line. */
export function parseWeek(file: string, markdown: string): Week {
  function readAt<T>({ number }: Pick<Line, "number">, read: () => T): T {
    try {
      return read();
    } catch (cause) {
      throw new Error(`${file}:${number}: ${(cause as Error).message}`, { cause });
    }
  }
  const { opening, before, items: itemLines } = splitSections(markdown);
  const { owner, timeZone, firstDay } = readAt({ number: 1 }, () => parseOpening(opening));

  const rows = before.filter(({ text }) => text.startsWith("|") && !TABLE_HEAD.test(text));
  const known: WeekNote[] = [];
  for (const row of rows) known.push(readAt(row, () => parseNoteRow(row.text, known)));
  const notes = Object.fromEntries(
    known.map((note, at) => [note.path, readAt(rows[at] ?? { number: 1 }, () => writeNoteText(note, known))]),
  );

  const items: WeekItem[] = [];
  for (const [first, ...rest] of groupItems(itemLines))
    readAt(first, () => {
      const [, number, kind = "", weekday = "", time = "", subject, start] = ITEM.exec(first.text) ?? [];
      if (!number) throw new Error('An item starts like this: 1. **Mail from Ida, Mon 09:30, "Subject".**');
      const last = items.at(-1)?.item.occurredAt;
      const day = weekdayOnOrAfter(last ? dayInTimeZone(timeZone, last) : firstDay, readWeekday(weekday));
      if (!/^([01]?\d|2[0-3]):[0-5]\d$/.test(time)) throw new Error(`${time} is not a time of day.`);
      const occurredAt = localTimeToInstant(timeZone, day, time.padStart(5, "0"));
      if (last && occurredAt < last) throw new Error("This item is earlier than the one before it.");

      const resultAt = rest.findIndex(({ text }) => RESULT.test(text));
      if (resultAt === -1)
        throw new Error('The item needs its right result below it, in an indented "- " line.');
      const trimmed = rest.map(({ text }) => text.trim());
      const text = [start, ...trimmed.slice(0, resultAt)].join("\n").trim();
      if (!text) throw new Error("The item has no text.");
      const expected = trimmed.slice(resultAt).join(" ").replace(/^- /, "");
      const written = { number: Number(number), kind, occurredAt, subject, text, expected };
      items.push(parseItem(written, { owner, notes: known, earlier: items }));
    });
  if (items.length === 0) throw new Error(`${file}:1: There are no items under a heading "## Items".`);
  return { file, owner, timeZone, notes, items };
}

function splitSections(markdown: string) {
  const sections = { opening: [] as Line[], before: [] as Line[], items: [] as Line[] };
  let current = sections.opening;
  for (const [at, text] of markdown.split(/\r?\n/).entries()) {
    if (/^## Before\b/i.test(text)) current = sections.before;
    else if (/^## Items\b/i.test(text)) current = sections.items;
    else if (text.trim()) current.push({ number: at + 1, text: text.trimEnd() });
  }
  return sections;
}

function parseOpening(lines: Line[]) {
  const text = lines.map((line) => line.text).join(" ");
  const [, name, email = "", timeZone = ""] = OWNER.exec(text) ?? [];
  if (!name) throw new Error('The opening must say "The owner is NAME <ADDRESS>, in ZONE".');
  if (!isTimeZone(timeZone)) throw new Error(`"${timeZone}" is not a time zone such as Europe/London.`);
  const [, date = "", weekday = ""] = FIRST_DAY.exec(text) ?? [];
  const firstDay = parseWrittenDay(date);
  if (!firstDay) throw new Error('The opening must give the first day, as in "1 March 2027 is a Monday".');
  if (weekdayOf(firstDay) !== readWeekday(weekday)) throw new Error(`${date} is not a ${weekday}.`);
  return { owner: { name, email: email.toLowerCase() }, timeZone, firstDay };
}

function readWeekday(word: string) {
  const weekday = WEEKDAYS.find((short) => word.toLowerCase().startsWith(short));
  if (!weekday) throw new Error(`"${word}" is not a weekday.`);
  return weekday;
}

/** A line that is not indented starts an item. */
function groupItems(lines: Line[]): [Line, ...Line[]][] {
  const groups: [Line, ...Line[]][] = [];
  for (const line of lines) {
    const last = groups.at(-1);
    if (last && /^\s/.test(line.text) && !ITEM.test(line.text.trim())) last.push(line);
    else groups.push([{ ...line, text: line.text.trim() }]);
  }
  return groups;
}
