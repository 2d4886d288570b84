import { expect, test } from "vitest";
import { listEventOccurrences } from "@/lib/intake/recurrence";
import { openTestApp } from "../support/test-app";
import { calendar, event, lines, read } from "./samples";

// Invented files in the shapes that real programs write, each with what must be read from it.

const mail = (...rest: string[]) =>
  lines("From: Ada Quill <ada@quill.example>", "Date: Mon, 1 Mar 2027 09:00:00 +0000", ...rest);
const multipart = (kind: string, ...parts: string[]) =>
  `Content-Type: multipart/${kind}; boundary=cut\n\n${parts.map((part) => `--cut\n${part}\n`).join("")}--cut--`;
const binary = (type: string, header: string) =>
  `Content-Type: ${type}\n${header}\nContent-Transfer-Encoding: base64\n\nAAECAw==`;

const FILES: Record<string, [content: string, expected: object]> = {
  "korean.eml": [mail("Subject: =?EUC-KR?B?vsiz5w==?=", "", "Hello"), { title: "안녕" }],
  "japanese.eml": [
    mail("Content-Type: text/plain; charset=iso-2022-jp", "", "\x1b$B$O$$\x1b(B"),
    { text: "はい" },
  ],
  "unencoded-headers.eml": [
    mail("To: Søren <søren@ø.example>", "Subject: Blåbær", "", "Ja"),
    { title: "Blåbær", to: ["Søren <søren@ø.example>"] },
  ],
  "reply-to-a-missing-mail.eml": [
    mail(
      "In-Reply-To: <lost@x>",
      multipart("alternative", "\nYes.\n\n> Ready?", "Content-Type: text/html\n\n<b>Yes.</b>"),
    ),
    { text: "Yes.\n\n> Ready?", inReplyTo: "lost@x" },
  ],
  "html-with-a-logo.eml": [
    mail(
      multipart(
        "related",
        'Content-Type: text/html\n\n<p>Paid.<img src="cid:logo"></p>',
        binary("image/png; name=logo.png", "Content-ID: <logo>"),
      ),
    ),
    { text: "Paid." },
  ],
  "only-an-attachment.eml": [
    mail("Subject: Scan", binary("application/pdf", "Content-Disposition: attachment; filename=scan.pdf")),
    { text: "", attachments: ["scan.pdf"] },
  ],
  "forwarded-as-a-file.eml": [
    mail(
      multipart(
        "mixed",
        "\nSee this.",
        "Content-Type: message/rfc822\nContent-Disposition: attachment; filename=old.eml\n\nFrom: bo@reed.example\n\nOld words",
      ),
    ),
    { from: "Ada Quill <ada@quill.example>", text: "See this.", attachments: ["old.eml"] },
  ],
  "escaped-from.mbox": [
    `From ada Mon Mar  1 09:00:00 2027\n${mail("", ">From here it is a mile.")}`,
    { text: "From here it is a mile." },
  ],
  "teams.vtt": [
    lines(
      "\uFEFFWEBVTT",
      "",
      "NOTE",
      "Made by a machine",
      "",
      "0a1b2c3d-0000-4000-8000-00000000000a/7-0",
      "0:0:1.5 --> 0:0:4.0",
      "<v Ada Quill>The kiln",
      "is hot.</v>",
      "",
      "0a1b2c3d-0000-4000-8000-00000000000a/8-0",
      "0:0:3.25 --> 0:0:5.0",
      "<v Bo Reed>Good.</v>",
    ),
    { text: "Ada Quill: The kiln is hot.\n\nBo Reed: Good.", speakers: ["Ada Quill", "Bo Reed"] },
  ],
  "exchange-misplaced-quote.ics": [
    calendar(event('DTSTART;TZID="Romance Standard Time:20270701T090000"')),
    { event: { start: "2027-07-01T07:00:00.000Z" } },
  ],
  "apple-tentative.ics": [
    calendar(
      event(
        "STATUS:TENTATIVE",
        "DTSTART;TZID=Europe/Kiev:20270701T090000",
        'X-APPLE-STRUCTURED-LOCATION;VALUE=URI;X-TITLE="Hall; east":geo:1.5,2.5',
        "BEGIN:VALARM\nUID:alarm\nSUMMARY:Ring\nTRIGGER:-P0DT0H10M0S\nEND:VALARM",
        "SUMMARY:Choir",
      ),
      "BEGIN:VFREEBUSY\nFREEBUSY:20270701T060000Z/20270701T070000Z\nEND:VFREEBUSY",
    ),
    { title: "Choir", event: { start: "2027-07-01T06:00:00.000Z", cancelled: false } },
  ],
};

test.each(Object.entries(FILES))("%s is read", async (name, [content, expected]) => {
  const items = await read(name, content.replaceAll("\n", "\r\n"));
  expect(items).toMatchObject([expected]);
  expect(items[0]?.problem).toBeUndefined();
  expect(items[0]?.attachments ?? []).not.toContain("logo.png");
});

test("every one of them is filed with a note of its own", async () => {
  const app = await openTestApp({ notes: {} });
  const items = (
    await Promise.all(Object.entries(FILES).map(([name, [content]]) => read(name, content)))
  ).flat();
  const filed: any[] = (await app.key("fileItems", { items })).items;
  expect(new Set(filed.flatMap(({ sourceNote }) => sourceNote ?? [])).size).toBe(Object.keys(FILES).length);
});

test.each([
  [
    "Google's fortnightly series, whose zone is not defined",
    [
      "DTSTART;TZID=US/Eastern:20270302T180000",
      "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;UNTIL=20270414T035959Z",
      "EXDATE;TZID=US/Eastern:20270316T180000",
    ],
    "03-02T23 03-30T22 04-13T22",
  ],
  [
    "Exchange's series in a Windows zone",
    [
      "DTSTART;TZID=Tokyo Standard Time:20270302T080000",
      "RRULE:FREQ=DAILY;COUNT=3",
      "EXDATE;TZID=Tokyo Standard Time:20270303T080000",
    ],
    "03-01T23 03-03T23",
  ],
  [
    "a holiday on a month's last Monday",
    ["DTSTART;VALUE=DATE:20030526", "RRULE:FREQ=YEARLY;INTERVAL=1;BYMONTH=5;BYDAY=-1MO"],
    "05-31",
  ],
  [
    "a holiday that names only its month",
    ["DTSTART;VALUE=DATE:20030423", "RRULE:FREQ=YEARLY;BYMONTH=4"],
    "04-23",
  ],
])("%s is expanded", async (_, written, starts) => {
  const [item] = await read("a.ics", calendar(event(...written)));
  const found = listEventOccurrences(item!.event!, "2027-01-01", "2027-12-31", "UTC");
  expect(found.map(({ start }) => start.slice(5, 13)).join(" ")).toBe(starts);
});

test("a day that is moved across a change of the clocks leaves its series", async () => {
  const app = await openTestApp({ notes: {} });
  const items = await read(
    "a.ics",
    calendar(
      event("UID:fair", "DTSTART;VALUE=DATE:20270327", "RRULE:FREQ=DAILY;COUNT=3"),
      event(
        "UID:fair",
        "RECURRENCE-ID;TZID=Romance Standard Time:20270328T000000",
        "DTSTART;VALUE=DATE:20270331",
      ),
    ),
  );
  await app.key("fileItems", { items });
  const listed = await app.owner("listAppointments", { from: "2027-03-01", to: "2027-04-30" });
  expect(listed.items.map(({ start }: any) => start)).toEqual(["2027-03-27", "2027-03-29", "2027-03-31"]);
});
