import type { Day } from "../agenda/time";
import type { Sensitivity } from "../authority/sensitivity";
import { noteName } from "../work/note-ref";
import type { IntakeChannel, Item } from "./item";

/** Where an item came from. The item's own words are values here, so none of them can become a property. */
export function provenanceOf(
  item: Item,
  on: Day,
  more: { people: string[]; sensitivity: Sensitivity; appointment?: string | undefined },
) {
  const { event } = item;
  const properties = {
    type: "source",
    channel: item.channel,
    date: on,
    occurred: item.occurredAt,
    subject: item.title,
    from: item.from,
    to: item.to,
    speakers: item.speakers,
    attachments: item.attachments,
    starts: event?.start,
    ends: event?.end,
    place: event?.place,
    repeats: event?.recurrence?.match(/^RRULE:(.*)$/m)?.[1],
    status: event?.cancelled ? "cancelled" : undefined,
    event: more.appointment,
    people: more.people.length > 0 ? more.people : undefined,
    file: item.origin,
    external_id: item.externalId,
    sensitivity: more.sensitivity,
  };
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== undefined));
}

const LOG_WORDS: Record<IntakeChannel, string> = {
  voice: "Voice note",
  mail: "Mail",
  calendar: "Calendar",
  meeting: "Meeting",
  capture: "Capture",
};

export function logText(channel: IntakeChannel, sourceNote: string, caseRef: string | undefined): string {
  return `${LOG_WORDS[channel]}: [[${noteName(sourceNote)}]]${caseRef ? ` (${caseRef})` : ""}`;
}

/** Before any rule. */
export function usualSensitivity(channel: IntakeChannel): Sensitivity {
  return channel === "calendar" || channel === "capture" ? "normal" : "private";
}

/** Such a note holds somebody else's words and is never edited, so nothing in it is the owner's to mend. */
export function isSourceNote(properties: Record<string, unknown>): boolean {
  return properties.type === "source" && "external_id" in properties;
}
