import { Temporal } from "temporal-polyfill";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { addSeconds, toLocalDay, isDay, startOfDay } from "@/lib/domain/agenda/time";
import type { CalendarEvent, IntakeItem } from "@/lib/domain/intake/item";
import {
  type IcalComponent,
  parseIcalAllDayDate,
  parseIcal,
  type IcalProperty,
  getPropertyText,
  parseIcalDayOrInstant,
} from "./ical";
import { hashNormalisedText, type IntakeFileInfo, createUnreadableItem } from "./source";
import { requireSupportedYear } from "@/lib/domain/dates/timestamps";
import { type CalendarZone, createZoneFinder } from "./zones";

/** What an event needs from the rest of its calendar. */
interface CalendarContext {
  zoneOf: (property: IcalProperty) => CalendarZone;
  isCancellation: boolean;
  series: IcalComponent | undefined;
}

const MAX_SEQUENCE = 2 ** 31 - 1;

/**
 * Parses an iCalendar file into intake items: one for each event and one for each changed occurrence of a series. The
 * calendar's to-dos become items on the capture channel.
 */
export function parseCalendarItems(text: string, source: IntakeFileInfo): IntakeItem[] {
  const calendars = parseIcal(text).components.filter(({ name }) => name === "vcalendar");
  const items = calendars.flatMap((calendar) => {
    const zoneOf = createZoneFinder(calendar, source.timeZone);
    const isCancellation = getPropertyText(calendar, "method")?.toUpperCase() === "CANCEL";
    const series = new Map(
      calendar.components
        .filter((one) => !getPropertyText(one, "recurrence-id"))
        .map((one) => [getPropertyText(one, "uid"), one]),
    );
    return calendar.components.flatMap((component) => {
      if (component.name === "vtodo") return todoToItems(component, source, zoneOf);
      if (component.name !== "vevent") return [];
      const uid = getPropertyText(component, "uid");
      return eventToItem(component, source, { zoneOf, isCancellation, series: series.get(uid) });
    });
  });
  const unreadable = (problem: string) => createUnreadableItem(source, "calendar", problem, text);
  // A file that ends inside an event is reported on that event's item, so only other truncations are detected here.
  const isCutOff = calendars.some(({ closed, components }) => {
    const last = components.at(-1);
    return !closed && (last?.name !== "vevent" || last.closed);
  });
  if (isCutOff) return [...items, unreadable("The calendar is cut off before its end.")];
  if (items.length > 0) return items;
  if (calendars.length > 0) return [unreadable("The calendar has no events.")];
  return [unreadable(text.trim() ? "It is not an iCalendar file." : "The calendar is empty.")];
}

function formatAddress({ parameters: { cn, email }, value }: IcalProperty): string {
  const address = email ?? value.replace(/^mailto:/i, "");
  return cn && cn !== address ? `"${cn.replaceAll('"', "")}" <${address}>` : address;
}

function eventToItem(component: IcalComponent, source: IntakeFileInfo, context: CalendarContext): IntakeItem {
  const people = (wanted: string) =>
    component.properties
      .filter(({ name, parameters }) => name === wanted && !/ROOM|RESOURCE/i.test(parameters.cutype ?? ""))
      .map(formatAddress);
  const title = getPropertyText(component, "summary");
  const uid =
    getPropertyText(component, "uid") ??
    hashNormalisedText(`${title ?? ""}\n${getPropertyText(component, "dtstart") ?? ""}`);
  const item = {
    channel: "calendar",
    title,
    text: getPropertyText(component, "description") ?? "",
    from: people("organizer")[0],
    to: people("attendee"),
    origin: source.name,
  } as const;
  try {
    if (!component.closed) throw new Error("it is cut off before its end");
    const event = { uid, ...parseEvent(component, context) };
    const occurredAt = isDay(event.start)
      ? requireSupportedYear(startOfDay(source.timeZone, event.start))
      : event.start;
    const externalId = event.recurrenceId ? `${uid}/${event.recurrenceId}` : uid;
    const cancelled = event.cancelled || context.isCancellation;
    return { ...item, externalId, occurredAt, event: { ...event, cancelled } };
  } catch (error) {
    const problem = `The event could not be read: ${(error as Error).message}.`;
    const externalId = `${uid}/${getPropertyText(component, "recurrence-id") ?? ""}`;
    return { ...item, externalId, occurredAt: source.modifiedAt, problem };
  }
}

/** An event lasts all day if its start has no time. Exchange instead writes midnight to midnight, and sets a flag. */
function isAllDayEvent(component: IcalComponent): boolean {
  return (
    !/T/i.test(getPropertyText(component, "dtstart") ?? "") ||
    getPropertyText(component, "x-microsoft-cdo-alldayevent") === "TRUE"
  );
}

function parseDurationSeconds(duration: string): number {
  try {
    return Temporal.Duration.from(duration).total({ unit: "second", relativeTo: "2000-01-01" });
  } catch {
    throw new Error(`"${duration}" is not a length of time`);
  }
}

function parseEvent(
  component: IcalComponent,
  { zoneOf, series }: CalendarContext,
): Omit<CalendarEvent, "uid"> {
  const [begins, ends, replaces, rule] = ["dtstart", "dtend", "recurrence-id", "rrule"].map((wanted) =>
    component.properties.find(({ name }) => name === wanted),
  );
  if (!begins) throw new Error("it has no start");
  const isAllDay = isAllDayEvent(component);
  const timeIn = (property: IcalProperty, asDay = isAllDay) =>
    asDay
      ? parseIcalAllDayDate(property.value)
      : parseIcalDayOrInstant(property.value, zoneOf(property).toInstant);
  const start = timeIn(begins);
  const duration = getPropertyText(component, "duration");
  const seconds = duration && parseDurationSeconds(duration);
  const end = ends
    ? timeIn(ends)
    : seconds
      ? requireSupportedYear(addSeconds(new Date(start).toISOString(), seconds)).slice(0, start.length)
      : undefined;

  const lines = component.properties.filter(({ name }) =>
    ["dtstart", "rrule", "rdate", "exdate"].includes(name),
  );
  const definitions = new Set<string>();
  const written = (property: IcalProperty) => {
    const { name, value, parameters } = property;
    const label = name.toUpperCase();
    if (name === "rrule") return `${label}:${value}`;
    if (isAllDay)
      return `${label}:${value.replace(/\d{8}T\d+Z?/g, (time) => parseIcalAllDayDate(time).replaceAll("-", ""))}`;
    if (value.endsWith("Z") || (name !== "dtstart" && !parameters.tzid)) return `${label}:${value}`;
    const { id, definition } = zoneOf(property);
    if (definition) definitions.add(definition);
    return `${label};TZID=${definition ? `"${id}"` : id}:${value}`;
  };
  const repeats = !replaces && (rule !== undefined || lines.some(({ name }) => name === "rdate"));
  // A series keeps the definitions of its zones, since it is expanded long after the file has gone.
  const recurrence = repeats ? [...lines.map(written), ...definitions].join("\n") : undefined;
  if (recurrence && recurrence.length > INPUT_LIMITS.text) throw new Error("its repeat lists too many dates");
  const sequence = Number.parseInt(getPropertyText(component, "sequence") ?? "") || 0;
  return {
    // RECURRENCE-ID identifies the original occurrence, so the series decides whether it is a day or a time, even if
    // this occurrence was changed.
    recurrenceId: replaces && timeIn(replaces, isAllDayEvent(series ?? component)),
    sequence: Math.min(MAX_SEQUENCE, Math.max(0, sequence)),
    cancelled: getPropertyText(component, "status")?.toUpperCase() === "CANCELLED",
    start,
    end: end !== undefined && end > start ? end : undefined,
    place: getPropertyText(component, "location"),
    recurrence,
  };
}

function todoToItems(
  component: IcalComponent,
  source: IntakeFileInfo,
  zoneOf: CalendarContext["zoneOf"],
): IntakeItem[] {
  const title = getPropertyText(component, "summary");
  if (
    !title ||
    !component.closed ||
    getPropertyText(component, "completed") ||
    /COMPLETED|CANCELLED/i.test(getPropertyText(component, "status") ?? "")
  )
    return [];
  const due = component.properties.find(({ name }) => name === "due");
  const item = {
    channel: "capture",
    externalId: getPropertyText(component, "uid") ?? hashNormalisedText(title),
    occurredAt: source.modifiedAt,
    title,
    text: title,
    origin: source.name,
  } as const;
  try {
    const day = due && toLocalDay(source.timeZone, parseIcalDayOrInstant(due.value, zoneOf(due).toInstant));
    return [day ? { ...item, text: `${title} by ${day}` } : item];
  } catch (error) {
    return [{ ...item, problem: `The to-do could not be read: ${(error as Error).message}.` }];
  }
}
