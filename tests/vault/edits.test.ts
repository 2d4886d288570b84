import fc from "fast-check";
import { expect, test } from "vitest";
import { unwrapOrThrow } from "@/lib/domain/decision";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import { getSectionOrBlockText } from "@/lib/domain/notes/sections";
import { decodeTextBytes, normaliseLineEndings } from "@/lib/text/encoding";
import { parseNote } from "@/vault-adapter/parse/parse-note";
import { applyNoteEdit } from "@/vault-adapter/write/apply-edit";
import { sampleOrSoak } from "../support/sweep";

const URL = "http://localhost:4870/c/C-1";
const log = (text: string): NoteEdit => ({ action: "log", text, on: "2027-03-01" });
const now = (text: string): NoteEdit => ({ action: "now", text });
const CASES: NoteEdit = { action: "cases", urls: [URL] };
const edited = (text: string, edit: NoteEdit) =>
  unwrapOrThrow(applyNoteEdit(Buffer.from(text), edit)).toString();
const read = (bytes: Buffer) => parseNote(normaliseLineEndings(decodeTextBytes(bytes)!.text));

test.each<[string, NoteEdit, string]>([
  ["", log("a"), "## Log\n\n- 2027-03-01 a\n"],
  ["Text", log("a\nb"), "Text\n\n## Log\n\n- 2027-03-01 a b\n"],
  ["## Log\r\n- old\r\n\r\n## Next\r\n", log("a"), "## Log\r\n- old\r\n- 2027-03-01 a\r\n\r\n## Next\r\n"],
  ["```\n## Log\n```\n## log\nProse", log("a"), "```\n## Log\n```\n## log\nProse\n\n- 2027-03-01 a\n"],
  ["## Now\n\nold\n### Part\nold\n\n## Log\n", now("new"), "## Now\n\nnew\n\n## Log\n"],
  [
    "See[^1]\n## Now\n%% a %% old\n\n%%\nmine\n%%\n[^1]: Note\n",
    now("new"),
    "See[^1]\n## Now\nnew\n\n%%\nmine\n%%\n[^1]: Note\n",
  ],
  ["Intro\n## Log\n- old\n", now("new"), "Intro\n\n## Now\n\nnew\n\n## Log\n- old\n"],
  ["Text\n", CASES, `---\ncases:\n  - ${URL}\n---\nText\n`],
  [
    "---\n# mine\ndate:   2024-01-05\nname: 'Sam'  # who\n---\n",
    CASES,
    `---\n# mine\ndate:   2024-01-05\nname: 'Sam'  # who\ncases:\n  - ${URL}\n---\n`,
  ],
  [
    "---\ncases:\n- C-7\n- C-8\n\n# kept\nz: 1\n---\n",
    CASES,
    `---\ncases:\n  - ${URL}\n\n# kept\nz: 1\n---\n`,
  ],
])("%j with %j", (before, edit, after) => expect(edited(before, edit)).toBe(after));

test.each<[string, NoteEdit, string]>([
  ["## Log\n```\nnever closed", log("a"), "unclosed"],
  ["## Now\nold\n## Log\n", now("```\nopen"), "unclosed"],
  ["## Now\nold\n", now("<!-- open"), "unclosed"],
  ['---\n{"a": 1}\n---\n', CASES, "properties"],
  ["---\na: [\n---\n", CASES, "properties"],
  ["---\ncases: [Roe v Wade]\n---\n", CASES, "something else"],
  ["\0\0\x01", log("a"), "not text"],
])("%j refuses %j", (before, edit, words) => {
  expect(applyNoteEdit(Buffer.from(before), edit)).toMatchObject({
    ok: false,
    refusal: { detail: expect.stringContaining(words) },
  });
});

test("a note in a Windows encoding keeps it, and refuses what it cannot hold", () => {
  const bytes = Buffer.from("Caf\xe9 \x80\n", "latin1");
  expect(unwrapOrThrow(applyNoteEdit(bytes, log("é €"))).toString("latin1")).toBe(
    "Caf\xe9 \x80\n\n## Log\n\n- 2027-03-01 \xe9 \x80\n",
  );
  expect(applyNoteEdit(bytes, log("桂林")).ok).toBe(false);
});

test("a note with a damaged byte is not written back", () => {
  expect(applyNoteEdit(Buffer.from("\xef\xbb\xbfCaf\xe9\n", "latin1"), log("a")).ok).toBe(false);
});

const HOSTILE = [
  "---",
  "cases: [C-1]",
  "===",
  "- [ ] task",
  "> 1. [x] task",
  "\t\t- [ ] deep",
  "## Log",
  "# Top",
  `[card](${URL})`,
  URL,
  "",
  "words",
  "桂林 🥄",
  "%% a %%",
];
const incoming = fc
  .array(fc.constantFrom(...HOSTILE), { minLength: 1, maxLength: 8 })
  .map((lines) => `${lines.join("\n")}.`.replace(/(?<=[-=])\.$/, ""));

test("incoming text never becomes properties, a task line, a section or a link to a card", () => {
  fc.assert(
    fc.property(incoming, (text) => {
      const note = "## Now\n\n## Log\n";
      for (const result of [
        edited("", { action: "create", text, properties: {} }),
        edited(note, now(text)),
        edited(note, log(text)),
      ]) {
        const { properties, problem, taskLines, headings } = parseNote(result);
        expect({ properties, problem, taskLines }).toEqual({ properties: {}, problem: null, taskLines: [] });
        expect(result).not.toContain(URL);
        if (result.startsWith("## Now\n"))
          expect(headings.filter(({ level }) => level <= 2).map(({ text }) => text)).toEqual(["Now", "Log"]);
      }
    }),
    { seed: 4870, numRuns: sampleOrSoak({ sample: 300, soak: 1500 }) },
  );
});

test("a write changes no other byte, however the note was saved", () => {
  const PROPERTIES = [
    "# comment",
    "date:   2024-01-05",
    "name: 'Sam'  # who",
    'tags: [a,"b"]',
    "poem: |\n  one\n\n  ---x",
    "n: 010",
    "",
  ];
  const BLOCKS = [
    "Prose  ",
    "\tindented",
    "- [ ] mine 📅 2027-01-01",
    "```\n## Log\n## Now\n```",
    "### Sub",
    "> ## Now",
    "Cafe\u0301 桂林 🥄",
    "| a |\n|---|",
    "<!-- ## Log -->",
    "",
    " ",
  ];
  const blocks = fc.array(fc.constantFrom(...BLOCKS), { maxLength: 4 });
  const section = (title: string) => fc.option(blocks.map((lines) => [title, ...lines]));
  const ENCODERS = [
    (text: string) => Buffer.from(text),
    (text: string) => Buffer.from(text, "utf16le"),
    (text: string) => Buffer.from(text, "utf16le").swap16(),
  ];
  const saved = fc.record({
    properties: fc.option(fc.shuffledSubarray(PROPERTIES)),
    parts: fc.tuple(blocks, section("## Now"), section("## Other"), section("## Log"), section("# End")),
    ends: fc.constantFrom(["\n"], ["\r\n"], ["\r\n", "\n", "\n"], ["\r"]),
    ended: fc.boolean(),
    encoding: fc.constantFrom([0, ""], [0, "\uFEFF"], [1, "\uFEFF"], [2, "\uFEFF"]),
    edit: fc.constantFrom(log("NEW"), now("NEW"), CASES),
  });

  fc.assert(
    fc.property(saved, ({ properties, parts, ends, ended, encoding: [encoder, mark], edit }) => {
      const encode = ENCODERS[encoder]!;
      let turn = 0;
      const save = (lines: string[]) =>
        lines
          .map((line) => `${line}\n`)
          .join("")
          .replaceAll("\n", () => ends[turn++ % ends.length]!);
      const [intro, nowPart, ...rest] = parts;
      const head =
        mark +
        save([
          ...(properties ? ["---", ...properties, "---"] : []),
          ...intro,
          ...(nowPart?.slice(0, 1) ?? []),
        ]);
      const [middle, tail] = [save(nowPart?.slice(1) ?? []), save(rest.flatMap((part) => part ?? []))];
      const trim = (text: string) => (ended ? text : text.replace(/\r?\n$|\r$/, ""));
      const before = encode(trim(head + middle + tail));
      const after = unwrapOrThrow(applyNoteEdit(before, edit));

      if (edit.action === "now" && nowPart) {
        const [start, end] = [encode(middle + tail ? head : trim(head)), encode(trim(tail))];
        expect([after.subarray(0, start.length), after.subarray(after.length - end.length)]).toEqual([
          start,
          end,
        ]);
      } else {
        // The old bytes are the new ones with one run taken out.
        let shared = 0;
        while (shared < before.length && before[shared] === after[shared]) shared++;
        expect(after.subarray(after.length - (before.length - shared))).toEqual(before.subarray(shared));
      }
      const note = read(after);
      expect(note.properties).toEqual({
        ...read(before).properties,
        ...(edit === CASES && { cases: [URL] }),
      });
      if (edit.action !== "cases") expect(getSectionOrBlockText(note, edit.action)).toMatch(/NEW$/);
    }),
    { seed: 4870, numRuns: sampleOrSoak({ sample: 600, soak: 3000 }) },
  );
});
