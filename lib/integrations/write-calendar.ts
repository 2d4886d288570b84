import ical from "ical-generator";
import type { Times } from "@/lib/domain/agenda/schedule";
import { type Instant, isDay } from "@/lib/domain/agenda/time";

export type Exported = Times & { uid: string; title: string; place: string | null; people: string[] };

/** Each occurrence is an event of its own, in UTC, so that no program has to agree with Docket on a rule or a zone. */
export function writeCalendar(events: Exported[], now: Instant): string {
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
