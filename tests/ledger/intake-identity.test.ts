import path from "node:path";
import { expect, test } from "vitest";
import { readItemsFromPath } from "@/lib/intake/read";
import { hashNormalisedText } from "@/lib/intake/source";
import { read } from "../intake/samples";
import { writeFiles } from "../support/folders";
import { openTestApp } from "../support/test-app";

const TALK =
  "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Ada>Hello.\n\n00:00:02.000 --> 00:00:03.000\n<v Bo>Hello.\n";

test.each([
  ["txt", "Water the plants", "\nWater the plants"],
  ["vtt", TALK, "Ada: Hello.\n\nBo: Hello."],
])(
  "the same words in a .%s are new only in another file on another day",
  async (ending, content, digested) => {
    const { key } = await openTestApp();
    const drop = async (...files: [name: string, day: number][]) => {
      const saved = files.map(([name, day]) =>
        read(`${name}.${ending}`, content, { modifiedAt: `2027-02-${day}T12:00:00.000Z` }),
      );
      const items = (await Promise.all(saved)).flat();
      // Earlier releases stored these items under this id.
      expect(items[0]?.externalId).toBe(hashNormalisedText(digested));
      return (await key("fileItems", { items })).items.map(({ outcome }: any) => outcome === "duplicate");
    };
    expect(await drop(["a", 10], ["b", 11], ["copy of a", 10])).toEqual([false, false, true]);
    expect(await drop(["a", 10], ["b", 11], ["a", 12], ["b", 13], ["c", 14])).toEqual([
      true,
      true,
      true,
      true,
      false,
    ]);
  },
);

test("words sent without an id are new on another day, and words with an id never are", async () => {
  const app = await openTestApp();
  const items = [undefined, "a".repeat(64)].map((externalId) => ({
    channel: "voice",
    externalId,
    text: "Water the plants",
  }));
  const areDuplicates = async () =>
    (await app.key("fileItems", { items })).items.map(({ outcome }: any) => outcome === "duplicate");
  expect([await areDuplicates(), await areDuplicates()]).toEqual([
    [false, false],
    [true, true],
  ]);
  app.advanceClock(24 * 60 * 60);
  expect([await areDuplicates(), await areDuplicates()]).toEqual([
    [false, true],
    [true, true],
  ]);
});

test("a meeting in a file that a program named takes the name of its folder, its event, or its speakers and day", async () => {
  const app = await openTestApp();
  await app.owner("updateSettings", { timeZone: "UTC" });
  await app.owner("addAppointment", { title: "Stand-up", on: "2027-02-26", at: "09:30" });
  const dropFolder = writeFiles(path.join(app.folder, "drop"), {
    "2027-02-24 10.00.00 Kitchen planning/meeting_saved_closed_caption.vtt": TALK,
    "GMT20270225-093000_Recording.transcript.vtt": TALK.replace("Hello", "Morning"),
    "transcript 2027-02-26 0930.vtt": TALK.replace("Hello", "Hi"),
  });
  const titles = [];
  for await (const item of readItemsFromPath(dropFolder, { timeZone: "UTC", dropFolder }))
    titles.push((await app.key("fileItem", { item })).title);
  expect(titles).toEqual(["Kitchen planning", "Ada and Bo, Thu 25 Feb 2027", "Stand-up"]);
});
