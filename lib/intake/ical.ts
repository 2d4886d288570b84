import { addDays, addSeconds, type Day, HOUR, isDay } from "@/lib/domain/agenda/time";
import type { CalendarEvent } from "@/lib/domain/routing/item";
import { instantIn } from "./times";

/** One content line of iCalendar. Names are in upper case. */
export interface Property {
  name: string;
  parameters: Record<string, string>;
  value: string;
}

export interface Component {
  name: string;
  properties: Property[];
  components: Component[];
  /** False if the file ends before it does. */
  closed: boolean;
}

const LINE = /^([\w-]+)((?:;[\w-]+=(?:"[^"]*"|[^";:])*)*):([^]*)$/;

export function parseLines(text: string): Property[] {
  return text
    .replace(/\n[ \t]/g, "")
    .split("\n")
    .flatMap((line) => {
      // One of Exchange's versions closes the quotes after the value, and others leave a zone with colons unquoted.
      const mended = line
        .trim()
        .replace(/^([\w-]+(?:;VALUE=[\w-]+)?);TZID="?([^";]*):(\d{8}T\d{6}[\dT,]*)"?$/, '$1;TZID="$2":$3');
      const [, name, parameters = "", value = ""] = LINE.exec(mended) ?? [];
      const pairs = Array.from(
        parameters.matchAll(/;([\w-]+)=((?:"[^"]*"|[^";])*)/g),
        ([, key = "", said = ""]) => [key.toUpperCase(), said.replaceAll('"', "")] as const,
      );
      return name ? { name: name.toUpperCase(), parameters: Object.fromEntries(pairs), value } : [];
    });
}

export function parseComponents(text: string): Component[] {
  const root: Component = { name: "", properties: [], components: [], closed: true };
  const open = [root];
  for (const property of parseLines(text)) {
    const top = open.at(-1) ?? root;
    const name = property.value.trim().toUpperCase();
    if (property.name === "BEGIN") {
      const begun = { name, properties: [], components: [], closed: false };
      // An event that was never ended does not swallow the next.
      if (top.name === name) open.pop();
      (open.at(-1) ?? root).components.push(begun);
      open.push(begun);
    } else if (property.name === "END") {
      const at = open.findLastIndex((component) => component.name === name);
      if (at > 0) Object.assign(open.splice(at)[0] ?? {}, { closed: true });
    } else top.properties.push(property);
  }
  return root.components;
}

export function textOfValue(value: string): string {
  return value.replace(/\\([\\;,nN])/g, (_, mark: string) => (/n/i.test(mark) ? "\n" : mark)).trim();
}

/** `20270331T093000` as ISO 8601. Throws for anything else. */
export function isoOf(value: string): { day: Day; time: string | undefined; utc: boolean } {
  const [, year = "", month = "", date = "", time, utc] =
    /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d:?\d\d:?\d\d)(Z)?)?$/i.exec(value.trim()) ?? [];
  const day = `${year}-${month}-${date}`;
  if (!isDay(day) || (time && !/^(?:[01]\d|2[0-3]):?[0-5]\d:?(?:[0-5]\d|60)$/.test(time)))
    throw new Error(`"${value}" is not a date`);
  return { day, time: time?.replace(/^(\d\d):?(\d\d):?/, "$1:$2:"), utc: utc !== undefined };
}

/**
 * The day that an all-day event means by a value. A time in UTC is midnight, or the second before it, in a zone that
 * is not named: somewhere from ten hours behind to thirteen ahead.
 */
export function dayOfValue(value: string): Day {
  const { day, time, utc } = isoOf(value);
  if (!time || !utc) return day;
  const begun = addSeconds(instantIn("UTC", `${day}T${time}`), 13 * HOUR + 1).slice(0, 10);
  return time.endsWith(":59") ? addDays(begun, -1) : begun;
}

/** A day, or an instant. */
export function timeOfValue(value: string, timeZone: string): CalendarEvent["start"] {
  const { day, time, utc } = isoOf(value);
  return time ? instantIn(utc ? "UTC" : timeZone, `${day}T${time}`) : day;
}
