import { Temporal } from "temporal-polyfill";
import { LIMITS } from "@/lib/contracts/limits";
import { addSeconds, dayOfTime, isDay, startOfDay } from "@/lib/domain/agenda/time";
import type { CalendarEvent, Item } from "@/lib/domain/routing/item";
import { type Component, dayOfValue, parseComponents, type Property, textOfValue, timeOfValue } from "./ical";
import { digestOf, type Source, unreadable } from "./source";
import { storable } from "./times";
import { zoneNamed } from "./zones";

/** What an event takes from the calendar around it. */
interface Around {
  zoneOf: (property: Property) => string;
  isCancellation: boolean;
  series: Component | undefined;
}

const LAST_SEQUENCE = 2 ** 31 - 1;

/** One item for each event, and for each changed occurrence of a series. A calendar's to-dos come as captures. */
export function readCalendar(text: string, source: Source): Item[] {
  const calendars = parseComponents(text).filter(({ name }) => name === "VCALENDAR");
  const items = calendars.flatMap((calendar) => {
    const definitions = calendar.components.filter(({ name }) => name === "VTIMEZONE");
    const zones = new Map<string, string>();
    const zoneOf = ({ parameters: { TZID: name } }: Property) => {
      if (name && !zones.has(name)) zones.set(name, zoneNamed(name, definitions, source.timeZone));
      return zones.get(name ?? "") ?? source.timeZone;
    };
    const isCancellation = textIn(calendar, "METHOD")?.toUpperCase() === "CANCEL";
    const series = new Map(
      calendar.components
        .filter((one) => !textIn(one, "RECURRENCE-ID"))
        .map((one) => [textIn(one, "UID"), one]),
    );
    return calendar.components.flatMap((component) => {
      if (component.name === "VTODO") return todoOf(component, source, zoneOf);
      return component.name === "VEVENT"
        ? eventItem(component, source, {
            zoneOf,
            isCancellation,
            series: series.get(textIn(component, "UID")),
          })
        : [];
    });
  });
  // An event that is cut off says so itself.
  const isCutOff = calendars.some(({ closed, components }) => {
    const last = components.at(-1);
    return !closed && (last?.name !== "VEVENT" || last.closed);
  });
  if (isCutOff)
    return [...items, unreadable(source, "calendar", "The calendar is cut off before its end.", text)];
  if (items.length > 0) return items;
  const problem =
    calendars.length > 0
      ? "The calendar has no events."
      : text.trim()
        ? "It is not an iCalendar file."
        : "The calendar is empty.";
  return [unreadable(source, "calendar", problem, text)];
}

function textIn({ properties }: Component, wanted: string): string | undefined {
  return textOfValue(properties.find(({ name }) => name === wanted)?.value ?? "") || undefined;
}

function addressOf({ parameters: { CN, EMAIL }, value }: Property): string {
  const address = EMAIL ?? value.trim().replace(/^mailto:/i, "");
  return CN && CN !== address ? `"${CN}" <${address}>` : address;
}

function eventItem(component: Component, source: Source, around: Around): Item {
  const people = (wanted: string) =>
    component.properties
      .filter(({ name, parameters }) => name === wanted && !/ROOM|RESOURCE/i.test(parameters.CUTYPE ?? ""))
      .map(addressOf);
  const title = textIn(component, "SUMMARY");
  const uid = textIn(component, "UID") ?? digestOf(`${title ?? ""}\n${textIn(component, "DTSTART") ?? ""}`);
  const item = {
    channel: "calendar",
    title,
    text: textIn(component, "DESCRIPTION") ?? "",
    from: people("ORGANIZER")[0],
    to: people("ATTENDEE").slice(0, 1000),
    origin: source.name,
  } as const;
  try {
    if (!component.closed) throw new Error("it is cut off before its end");
    const event = { uid, ...eventOf(component, around) };
    const occurredAt = isDay(event.start) ? storable(startOfDay(source.timeZone, event.start)) : event.start;
    const externalId = event.recurrenceId ? `${uid}/${event.recurrenceId}` : uid;
    return {
      ...item,
      externalId,
      occurredAt,
      event: { ...event, cancelled: event.cancelled || around.isCancellation },
    };
  } catch (error) {
    const problem = `The event could not be read: ${(error as Error).message}.`;
    return {
      ...item,
      externalId: `${uid}/${textIn(component, "RECURRENCE-ID") ?? ""}`,
      occurredAt: source.modifiedAt,
      problem,
    };
  }
}

/** Exchange writes a whole day as midnight to midnight, and marks it. */
function lastsAllDay(component: Component): boolean {
  return (
    !/T/i.test(textIn(component, "DTSTART") ?? "") ||
    textIn(component, "X-MICROSOFT-CDO-ALLDAYEVENT") === "TRUE"
  );
}

function secondsIn(duration: string): number {
  try {
    return Temporal.Duration.from(duration).total({ unit: "second", relativeTo: "2000-01-01" });
  } catch {
    throw new Error(`"${duration}" is not a length of time`);
  }
}

function eventOf(component: Component, { zoneOf, series }: Around): Omit<CalendarEvent, "uid"> {
  const [begins, ends, replaces, rule] = ["DTSTART", "DTEND", "RECURRENCE-ID", "RRULE"].map((wanted) =>
    component.properties.find(({ name }) => name === wanted),
  );
  if (!begins) throw new Error("it has no start");
  const isAllDay = lastsAllDay(component);
  const timeIn = (property: Property, asDay = isAllDay) =>
    asDay ? dayOfValue(property.value) : timeOfValue(property.value, zoneOf(property));
  const start = timeIn(begins);
  const duration = textIn(component, "DURATION");
  const seconds = duration && secondsIn(duration);
  const end = ends
    ? timeIn(ends)
    : seconds
      ? storable(addSeconds(new Date(start).toISOString(), seconds)).slice(0, start.length)
      : undefined;

  const lines = component.properties.filter(({ name }) =>
    ["DTSTART", "RRULE", "RDATE", "EXDATE"].includes(name),
  );
  const written = (property: Property) => {
    const { name, value } = property;
    if (name === "RRULE") return `RRULE:${value.trim()}`;
    const zone =
      isAllDay || /Z\s*$/.test(value) || (name !== "DTSTART" && !property.parameters.TZID)
        ? ""
        : `;TZID=${zoneOf(property)}`;
    return `${name}${zone}:${isAllDay ? value.trim().replace(/\d{8}T\d+Z?/g, (time) => dayOfValue(time).replaceAll("-", "")) : value.trim()}`;
  };
  const repeats = !replaces && (rule !== undefined || lines.some(({ name }) => name === "RDATE"));
  const recurrence = repeats ? lines.map(written).join("\n") : undefined;
  if (recurrence && recurrence.length > LIMITS.text) throw new Error("its repeat lists too many dates");
  return {
    // It names an occurrence as its series has it, whatever that one has been changed into.
    recurrenceId: replaces && timeIn(replaces, lastsAllDay(series ?? component)),
    sequence: Math.min(LAST_SEQUENCE, Math.max(0, Number.parseInt(textIn(component, "SEQUENCE") ?? "") || 0)),
    cancelled: textIn(component, "STATUS")?.toUpperCase() === "CANCELLED",
    start,
    end: end !== undefined && end > start ? end : undefined,
    place: textIn(component, "LOCATION"),
    recurrence,
  };
}

function todoOf(component: Component, source: Source, zoneOf: Around["zoneOf"]): Item[] {
  const title = textIn(component, "SUMMARY");
  if (
    !title ||
    !component.closed ||
    textIn(component, "COMPLETED") ||
    /COMPLETED|CANCELLED/i.test(textIn(component, "STATUS") ?? "")
  )
    return [];
  const due = component.properties.find(({ name }) => name === "DUE");
  const item = {
    channel: "capture",
    externalId: textIn(component, "UID") ?? digestOf(title),
    occurredAt: source.modifiedAt,
    title,
    text: title,
    origin: source.name,
  } as const;
  try {
    const day = due && dayOfTime(source.timeZone, timeOfValue(due.value, zoneOf(due)));
    return [day ? { ...item, text: `${title} by ${day}` } : item];
  } catch (error) {
    return [{ ...item, problem: `The to-do could not be read: ${(error as Error).message}.` }];
  }
}
