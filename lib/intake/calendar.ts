import { Temporal } from "temporal-polyfill";
import { addSeconds, isDay, startOfDay } from "@/lib/domain/agenda/time";
import type { CalendarEvent, Item } from "@/lib/domain/routing/item";
import { type Component, isoOf, parseComponents, type Property, textOfValue, timeOfValue } from "./ical";
import { digestOf, type Source, unreadable } from "./source";
import { zoneNamed } from "./zones";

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
    return calendar.components.flatMap((component) => {
      if (component.name === "VTODO") return todoOf(component, source);
      return component.name === "VEVENT" ? eventItem(component, source, zoneOf, isCancellation) : [];
    });
  });
  if (items.length > 0) return items;
  return [
    unreadable(
      source,
      "calendar",
      calendars.length > 0 ? "The calendar has no events." : "It is not an iCalendar file.",
      text,
    ),
  ];
}

function textIn({ properties }: Component, wanted: string): string | undefined {
  return textOfValue(properties.find(({ name }) => name === wanted)?.value ?? "") || undefined;
}

function eventItem(
  component: Component,
  source: Source,
  zoneOf: (property: Property) => string,
  isCancellation: boolean,
): Item {
  const people = (wanted: string) =>
    component.properties
      .filter(({ name, parameters }) => name === wanted && !/ROOM|RESOURCE/i.test(parameters.CUTYPE ?? ""))
      .map(
        ({ parameters: { CN, EMAIL }, value }) =>
          `${CN ? `"${CN}" ` : ""}<${EMAIL ?? value.trim().replace(/^mailto:/i, "")}>`,
      );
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
    const event = { uid, ...eventOf(component, zoneOf) };
    const occurredAt = isDay(event.start) ? startOfDay(source.timeZone, event.start) : event.start;
    const externalId = event.recurrenceId ? `${uid}/${event.recurrenceId}` : uid;
    return {
      ...item,
      externalId,
      occurredAt,
      event: { ...event, cancelled: event.cancelled || isCancellation },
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

function eventOf(component: Component, zoneOf: (property: Property) => string): Omit<CalendarEvent, "uid"> {
  const [begins, ends, replaces, rule] = ["DTSTART", "DTEND", "RECURRENCE-ID", "RRULE"].map((wanted) =>
    component.properties.find(({ name }) => name === wanted),
  );
  if (!begins) throw new Error("it has no start");
  // Exchange writes a whole day as midnight to midnight, and marks it.
  const isAllDay = !isoOf(begins.value).time || textIn(component, "X-MICROSOFT-CDO-ALLDAYEVENT") === "TRUE";
  const timeIn = (property: Property) =>
    isAllDay ? isoOf(property.value).day : timeOfValue(property.value, zoneOf(property));
  const start = timeIn(begins);
  const duration = textIn(component, "DURATION");
  const seconds =
    duration && Temporal.Duration.from(duration).total({ unit: "second", relativeTo: "2000-01-01" });
  const end = ends
    ? timeIn(ends)
    : seconds
      ? addSeconds(new Date(start).toISOString(), seconds).slice(0, start.length)
      : undefined;

  const series = component.properties.filter(({ name }) =>
    ["DTSTART", "RRULE", "RDATE", "EXDATE"].includes(name),
  );
  const written = (property: Property) => {
    const { name, value } = property;
    if (name === "RRULE") return `RRULE:${value.trim()}`;
    const zone =
      isAllDay || /Z\s*$/.test(value) || (name !== "DTSTART" && !property.parameters.TZID)
        ? ""
        : `;TZID=${zoneOf(property)}`;
    return `${name}${zone}:${isAllDay ? value.replace(/T\d+Z?/g, "") : value.trim()}`;
  };
  const repeats = !replaces && (rule !== undefined || series.some(({ name }) => name === "RDATE"));
  return {
    recurrenceId: replaces && timeIn(replaces),
    sequence: Math.max(0, Number.parseInt(textIn(component, "SEQUENCE") ?? "") || 0),
    cancelled: textIn(component, "STATUS")?.toUpperCase() === "CANCELLED",
    start,
    end: end !== undefined && end > start ? end : undefined,
    place: textIn(component, "LOCATION"),
    recurrence: repeats ? series.map(written).join("\n") : undefined,
  };
}

function todoOf(component: Component, source: Source): Item[] {
  const title = textIn(component, "SUMMARY");
  if (
    !title ||
    textIn(component, "COMPLETED") ||
    /COMPLETED|CANCELLED/i.test(textIn(component, "STATUS") ?? "")
  )
    return [];
  const due = textIn(component, "DUE")?.replace(/^(\d{4})(\d\d)(\d\d).*/, " by $1-$2-$3") ?? "";
  return [
    {
      channel: "capture",
      externalId: textIn(component, "UID") ?? digestOf(title),
      occurredAt: source.modifiedAt,
      title,
      text: title + due,
      origin: source.name,
    },
  ];
}
