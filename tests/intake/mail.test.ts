import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseMboxItems, splitMboxMessages } from "@/lib/intake/mailbox";
import { all, bytes, lines, read, SAMPLES, SAVED_AT, ZONE } from "./samples";

const mail = async (...each: string[]) => (await read("a.eml", bytes(lines("Subject: Menu", ...each))))[0]!;
const MIXED = ['Content-Type: multipart/mixed;\n boundary="b 1"', "", "--b 1", "", "See the file."];

describe("a mail", () => {
  test("gives its people, thread, time and text", async () => {
    expect(
      await mail(
        "From: =?utf-8?Q?Zo=C3=AB?= <zoe@brandt.example>",
        'To: "Quill, Ada" <ada@quill.example>, Team: bo@reed.example;',
        "Cc: bo@reed.example, cy@novak.example",
        "Date: Fri, 26 Feb 2027 10:00:00 +0100",
        "Message-ID: <three@x>",
        "In-Reply-To: <two@x> (Ada's message)",
        "References: <one@x>\n <two@x>",
        "X-GM-THRID: 77",
        "",
        "Hello",
      ),
    ).toEqual({
      channel: "mail",
      externalId: "three@x",
      occurredAt: "2027-02-26T09:00:00.000Z",
      title: "Menu",
      text: "Hello",
      from: "Zoë <zoe@brandt.example>",
      to: ['"Quill, Ada" <ada@quill.example>', "bo@reed.example", "cy@novak.example"],
      threadId: "77",
      inReplyTo: "two@x",
      references: ["one@x", "two@x"],
      origin: "a.eml",
    });
  });

  test.each([
    ["no date", "X-Mailer: none", SAVED_AT],
    ["a date that is none", "Date: Thursday 5", SAVED_AT],
    ["a clock that was never set", "Date: Thu, 1 Jan 1970 00:00:09 +0000", SAVED_AT],
    ["a date without a zone", "Date: 26 Feb 2027 10:00", "2027-02-26T16:00:00.000Z"],
    [
      "only a server's date",
      "Received: by x;\n Fri, 26 Feb 2027 10:00:00 -0800 (PST)",
      "2027-02-26T18:00:00.000Z",
    ],
  ])("with %s is dated as well as it can be", async (_, header, time) => {
    expect((await mail(header, "", "Hello")).occurredAt).toBe(time);
  });

  test.each([
    ["text/plain; charset=windows-1252", "\x93Caf\xe9\x94 \x8020", "“Café” €20"],
    ["text/plain; charset=latin-1", "Caf\xe9", "Café"],
    ["text/plain", "Caf\xe9 \x96", "Café –"],
    ["text/plain; charset=us-ascii", "Caf\xc3\xa9", "Café"],
    ['text/plain; charset="UTF-8"', "Caf\xe9", "Café"],
    ["text/plain; charset=unknown-8bit", "Caf\xe9", "Café"],
    ["text/plain; charset=koi8-r", "\xc4\xc1", "да"],
    ["text/plain; charset=cp932", "\x82\xa0", "あ"],
    ["text/plain; charset=iso-8859-15", "\xa4", "€"],
    ["text/plain; charset=utf-8\nContent-Transfer-Encoding: base64", "Q2Fmw6k=", "Café"],
    ["text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable", "Ca=\nf=C3=A9", "Café"],
    ["text/plain; format=flowed", "One \nline", "One line"],
    [
      "text/html",
      "<style>p{}</style><h1>Tea &amp; cake</h1><img src=x><blockquote>Old</blockquote>",
      "Tea & cake\n\n> Old",
    ],
    ["text/html", "<table><tr><td>Total</td><td>20</td></tr></table>", "Total 20"],
  ])("in %j has its text", async (type, body, text) => {
    expect(await mail(`Content-Type: ${type}`, "", body)).toMatchObject({ text, problem: undefined });
  });

  test("names its attachments, whatever their charset", async () => {
    const attached = [
      "--b 1",
      "Content-Type: text/csv; charset=ebcdic",
      "Content-Disposition: attachment; filename=a.csv",
    ];
    expect(await mail(...MIXED, ...attached, "", "1,2", "--b 1--")).toMatchObject({
      text: "See the file.",
      attachments: ["a.csv"],
      problem: undefined,
    });
  });

  test.each([
    ["List-Unsubscribe: <https://shop.example/u>", true],
    ["Precedence: bulk", true],
    ["Auto-Submitted: auto-replied", true],
    ["Auto-Submitted: no", undefined],
    ["List-Unsubscribe: <mailto:u@club.example>\nList-Post: <mailto:all@club.example>", undefined],
  ])("with %j is bulk: %s", async (header, bulk) => {
    expect((await mail(header, "", "Hello")).bulk).toBe(bulk);
  });

  test("without a Message-ID is told from another by what it says", async () => {
    const [one, same, other] = await Promise.all(["Yes", "Yes ", "No"].map((text) => mail("", text)));
    expect([same!.externalId === one!.externalId, other!.externalId === one!.externalId]).toEqual([
      true,
      false,
    ]);
  });

  test.each([
    [
      "is cut off in a part",
      lines("Subject: Menu", ...MIXED),
      "The mail is cut off before its end.",
      "See the file.",
    ],
    ["is cut off in its headers", "Subject: Menu\nFrom: Ada <ad", "The mail is cut off before its end.", ""],
    [
      "has an unknown charset",
      lines("Content-Type: text/plain; charset=x-martian", "", "Hello"),
      'It is in a character set that Docket does not know, "x-martian".',
      "Hello",
    ],
    ["has no headers", "Dear Ada", "It has no mail headers.", "Dear Ada"],
  ])("that %s says so, and keeps what it has", async (_, content, problem, text) => {
    expect(await read("a.eml", content)).toMatchObject([{ channel: "mail", problem, text }]);
  });
});

describe("a mailbox", () => {
  const SEPARATOR = "From ada@quill.example Fri Feb 26 09:00:00 2027";
  const inChunks = (whole: Buffer, cuts: number[]) =>
    [0, ...cuts.map((cut) => cut % (whole.length + 1)).sort((a, b) => a - b)].map((at, index, ats) =>
      whole.subarray(at, ats[index + 1]),
    );
  const split = async (chunks: Buffer[], limit?: number) =>
    (await all(splitMboxMessages(chunks, limit))).map((one) => one.bytes.toString("latin1"));

  test.each([
    ["From - Mon Mar  1 09:00:00 2027", "09"],
    ["From 17@xxx Mon Mar 01 09:00:00 +0200 2027", "07"],
    ["From ada at quill.example  Mon Mar  1 09:00:00 EST 2027", "14"],
    ["From MAILER-DAEMON Mon Mar  1 09:00 2027 -0100", "10"],
    ["From ada@quill.example Mon, 1 Mar 2027 09:00:00 +0000", "09"],
  ])("is split at %j, which dates a mail that has no date", async (separator, hour) => {
    const message = lines(separator, "Subject: Menu", "", "Hello", "");
    const item = { text: "Hello", occurredAt: `2027-03-01T${hour}:00:00.000Z` };
    expect(await read("a.mbox", message + message)).toMatchObject([item, item]);
  });

  test.each([
    "From here on, no.",
    "From Leeds on Mon, 1 March at 10:00 sharp",
    "From noon Fri Feb 26 10:00 we are shut",
  ])("is not split at %j", async (line) => {
    expect(await read("a.mbox", lines(SEPARATOR, "Subject: Menu", "", line))).toMatchObject([{ text: line }]);
  });

  test("goes on after a damaged mail", async () => {
    const items = await read(
      "a.mbox",
      lines(SEPARATOR, ...MIXED, "", SEPARATOR, "Subject: Menu", "", "Hello"),
    );
    expect(items.map(({ problem }) => problem)).toEqual(["The mail is cut off before its end.", undefined]);
  });

  test("keeps no more of a mail than the limit", async () => {
    const stored = await all(
      splitMboxMessages([bytes(lines(SEPARATOR, "short", "far too long", SEPARATOR, "next"))], 10),
    );
    expect(stored.map((one) => [one.bytes.toString(), one.tooLarge])).toEqual([
      ["short\n", true],
      ["next\n", false],
    ]);
  });

  test.each([SEPARATOR, ">From here"])(
    "does not take %j for the start of a line that came in pieces",
    async (rest) => {
      const start = "x".repeat(70_000);
      expect(await split([lines(SEPARATOR) + start, lines(rest)].map(bytes))).toEqual([lines(start + rest)]);
    },
  );

  test("gives back the messages that were put in, wherever its chunks end", async () => {
    const line = fc.oneof(
      fc.constantFrom(
        "",
        SEPARATOR,
        `>${SEPARATOR}`,
        "From here",
        ">>From there",
        "> quoted",
        "\xe9\x85\xff",
      ),
      fc.string(),
    );
    const messages = fc.array(fc.array(line, { minLength: 1, maxLength: 6 }), { maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(
        messages,
        fc.constantFrom("\n", "\r\n"),
        fc.array(fc.nat(2000), { maxLength: 60, size: "max" }),
        async (written, end, cuts) => {
          const joined = (each: string[]) => each.map((one) => one + end).join("");
          const box = written.flatMap((one) => [
            SEPARATOR,
            ...one.map((text) => text.replace(/^(?=>*From )/, ">")),
            "",
          ]);
          expect(await split(inChunks(bytes(joined(box)), cuts))).toEqual(written.map(joined));
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each(["utf8", "utf16le"] as const)("in %s reads the same a byte at a time", async (encoding) => {
    const whole = Buffer.from(`\uFEFF${SAMPLES["a.mbox"]}`, encoding);
    const chunks = Array.from(whole, (byte) => Buffer.of(byte));
    expect(
      await all(parseMboxItems(chunks, { name: "a.mbox", modifiedAt: SAVED_AT, timeZone: ZONE })),
    ).toEqual(await read("a.mbox", SAMPLES["a.mbox"]!));
  });
});
