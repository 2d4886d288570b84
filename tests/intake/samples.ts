import type { IntakeItem } from "@/lib/domain/intake/item";
import { readItemsFromBytes } from "@/lib/intake/read";
import type { IntakeFileInfo } from "@/lib/intake/source";

export const SAVED_AT = "2027-06-01T00:00:00.000Z";
export const ZONE = "America/Chicago";

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

export function read(
  name: string,
  content: string | Buffer,
  more: Partial<IntakeFileInfo> = {},
): Promise<IntakeItem[]> {
  return all(
    readItemsFromBytes(Buffer.from(content), { name, modifiedAt: SAVED_AT, timeZone: ZONE, ...more }),
  );
}

export const lines = (...each: string[]) => `${each.join("\n")}\n`;
export const bytes = (text: string) => Buffer.from(text, "latin1");
export const event = (...each: string[]) => ["BEGIN:VEVENT", ...each, "END:VEVENT"].join("\n");
export const calendar = (...each: string[]) => lines("BEGIN:VCALENDAR", ...each, "END:VCALENDAR");

const MAIL = lines(
  "From: Zoë Brandt <zoe@brandt.example>",
  "Subject: Café menu",
  "Date: Fri, 26 Feb 2027 10:00:00 +0100",
  "Content-Type: text/plain;",
  " charset=utf-8",
  "",
  "Can you send the “café” proofs?",
  "",
  "They cost €20.",
);

/** A sound file of each format, with letters that differ between encodings. */
export const SAMPLES: Record<string, string> = {
  "a.eml": MAIL,
  "a.mbox": `From zoe@brandt.example Fri Feb 26 09:00:00 2027\n${MAIL}\nFrom - Sat Feb 27 09:00:00 2027\nSubject: Re\n\nYes.\n`,
  "a.ics": calendar(
    event(
      "UID:one",
      "SUMMARY:Café review",
      "DESCRIPTION:Bring the pro",
      " ofs",
      "SEQUENCE:2",
      "DTSTART;TZID=Europe/Berlin:20270301T090000",
      "DURATION:PT1H",
      "RRULE:FREQ=WEEKLY;COUNT=3",
    ),
    event("UID:two", "DTSTART;VALUE=DATE:20270302", "DTEND;VALUE=DATE:20270303"),
  ),
  "a.vtt": lines(
    "WEBVTT",
    "",
    "a-1",
    "00:01.000 --> 00:02.000",
    "<v Zoë>The café",
    "opens.</v>",
    "",
    "a-2",
    "00:02.000 --> 00:03.000",
    "<v Ada>Good.",
  ),
  "a.srt": lines(
    "1",
    "00:00:01,000 --> 00:00:02,000",
    "Zoë: The café",
    "opens.",
    "",
    "2",
    "00:00:02,000 --> 00:00:03,000",
    "Ada: Good.",
  ),
  "a.txt": lines("Call Zoë about the café.", "", "It’s urgent."),
  "a.md": lines("---", "id: n-7", "created: 2027-03-01 09:30", "---", "# Café", "Call Zoë."),
  "a.json": lines("[", '{"id": 7, "created": 1803900000, "text": "Call Zoë."}', "]"),
};
