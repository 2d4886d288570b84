import ical from "ical-generator";
import type { TimeSpan } from "@/lib/domain/agenda/schedule";
import { type Instant, isDay } from "@/lib/domain/agenda/time";

type ExportedCalendarEvent = TimeSpan & {
  uid: string;
  title: string;
  place: string | null;
  people: string[];
};

/**
 * Formats events as an iCalendar file. Each occurrence is a separate event in UTC, so that other programs need not
 * interpret Docket's repeat rules or time zones.
 */
export function formatIcalendar(events: ExportedCalendarEvent[], now: Instant): string {
  const calendar = ical({
    name: "Docket",
    prodId: { company: "Docket", product: "Docket", language: "EN" },
    events: events.map(({ uid, title, place, people, start, end }) => ({
      id: uid,
      stamp: now,
      summary: title,
      allDay: isDay(start),
      start: new Date(start),
      end: end ? new Date(end) : null,
      location: place,
      description: people.length > 0 ? `With ${people.join(", ")}` : null,
    })),
  });
  return `${calendar.toString()}\r\n`;
}
