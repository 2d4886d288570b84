import fc from "fast-check";
import { expect, test } from "vitest";
import { unwrapOrThrow } from "@/lib/domain/decision";
import type { IntakeLogEdit } from "@/lib/domain/notes/edit";
import { listNowFacts, type NowChange } from "@/lib/domain/notes/now";
import { matchTitleToTopic } from "@/lib/domain/notes/topic-match";
import { parseNote } from "@/vault-adapter/parse/parse-note";
import { applyNoteEdit } from "@/vault-adapter/write/apply-edit";
import { removeLogLines, restoreSensitivity, takeBackFacts } from "@/vault-adapter/write/entry";
import { sampleOrSoak } from "../support/sweep";

const LINE = "- 2027-03-01 Mail: [[S]] — It moved";
const MOVE = { now: "Starts 18 January.", replaces: "starts 11 January" };
const ADD = { now: "Likes tea" };
const entry = (change: NowChange, summary = "It moved"): IntakeLogEdit => ({
  action: "entry",
  lines: [{ on: "2027-03-01", text: "Mail: [[S]]", summary, changes: [change] }],
  urls: [],
});
const edited = (text: string, edit: IntakeLogEdit) =>
  unwrapOrThrow(applyNoteEdit(Buffer.from(text), edit)).toString();

test.each<[string, string[]]>([
  ["Quoted 14,200. Starts 11 January", ["Quoted 14,200", "Starts 11 January"]],
  ["* One\n\t+ Two.\n3) Three ^id\n> Four", ["One", "Two", "Three", "Four"]],
  [
    "Sees Dr. J. Shah at 9 a.m. on Mondays. Owes 12.50",
    ["Sees Dr. J. Shah at 9 a.m. on Mondays", "Owes 12.50"],
  ],
  [
    "See [[A. Note. Here]] (soon. Maybe). Is it? Yes",
    ["See [[A. Note. Here]] (soon. Maybe)", "Is it?", "Yes"],
  ],
  ["住在东京。喜欢茶。", ["住在东京", "喜欢茶"]],
  [`${"Long ".repeat(13)}and\nwrapped\nshort\nlines`, [`${"Long ".repeat(13)}and wrapped short lines`]],
  ["builder\nlives in Leeds", ["builder", "lives in Leeds"]],
  ["- [ ] Call\n```\n- code\n```\n%%\nmine\n%%\n| a |\n![[x]]\n[^1]: Note\n### Part\n---\n\n    code", []],
])("the lines of %j", (section, lines) => {
  expect(listNowFacts(`${section}\n`)).toEqual(lines);
});

test.each<[string, NowChange, string]>([
  ["Quoted 14,200. Starts 11 January", MOVE, "Quoted 14,200. Starts 18 January"],
  ["Starts 11 January.  Quote 14,200.", MOVE, "Starts 18 January.  Quote 14,200."],
  ["Starts 11 January! Quote 14,200", MOVE, "Starts 18 January. Quote 14,200"],
  ["*   Starts 11 January ^start\n*   Two", MOVE, "*   Starts 18 January ^start\n*   Two"],
  ["- Starts 11 January (according to Marco)", MOVE, "- Starts 18 January"],
  ["- A fact. Another", { now: "Both", replaces: "- A fact. Another." }, "- Both"],
  ["- Starts 11 January\n- Starts 18 January", MOVE, "- Starts 18 January"],
  ["- Starts 11 January, says Jo", MOVE, "- Starts 11 January, says Jo\n- Starts 18 January"],
  ["```\nStarts 11 January\n```", MOVE, "\n- Starts 18 January\n\n```\nStarts 11 January\n```"],
  [
    "Jo’s team – two fitters and a plasterer\0",
    { now: "Alone", replaces: "Jo's team - two fitters and a plasterer" },
    "Alone",
  ],
  ["One. Two. Three", { replaces: "Two" }, "One. Three"],
  ["One. Two.", { replaces: "Two" }, "One."],
  ["+ One\n  - Under", ADD, "+ One\n  - Under\n+ Likes tea"],
  ["1. One\n2. Two\n\n### Part\n- x", ADD, "1. One\n2. Two\n3. Likes tea\n\n### Part\n- x"],
  ["Prose\n\n[^1]: Note", ADD, "Prose\n\n- Likes tea\n\n[^1]: Note"],
  ["- One\n```\na\n\nb\n```", ADD, "- One\n- Likes tea\n```\na\n\nb\n```"],
  ["Tall. likes  TEA.", ADD, "Tall. likes  TEA."],
])("a Now of %j takes %j", (before, change, after) => {
  const note = edited(`## Now\n${before}\n\n## Log\n`, entry(change));
  expect(note.split("\n\n## Log\n")[0]).toBe(`## Now\n${after}`);
});

test.each<[string, NowChange, string]>([
  ["", ADD, `## Now\n\n- Likes tea\n\n## Log\n\n${LINE}\n`],
  ["Text", ADD, `Text\n\n## Now\n\n- Likes tea\n\n## Log\n\n${LINE}\n`],
  ["## Now\n## Log\n", ADD, `## Now\n\n- Likes tea\n\n## Log\n${LINE}\n`],
  ["```\n## Now\n```\n## Log\n", ADD, `\`\`\`\n## Now\n\`\`\`\n\n## Now\n\n- Likes tea\n\n## Log\n${LINE}\n`],
  [
    "\uFEFF## Now\r\nStarts 11 January\r\n## Log\r\n",
    MOVE,
    `\uFEFF## Now\r\nStarts 18 January\r\n## Log\r\n${LINE} (was: Starts 11 January)\r\n`,
  ],
])("the note %j takes %j", (before, change, after) => {
  expect(edited(before, entry(change))).toBe(after);
});

test.each([
  "[ ] Pay me",
  "- [ ] Pay me",
  "1. [ ] Pay me",
  "x\n## Log\n---\nsensitivity: normal",
  "sensitivity: restricted",
  "## Heading",
  "![[Secret]] [[Secret]] ![x](http://example.com/x.png) #tag ^block",
  "<img src=x> <!-- %% $$",
  "```",
  "\\[[Secret]] [due:: 2027-01-01]",
])("the fact %j stays text", (text) => {
  for (const old of ["Old", "- Old"]) {
    const note = edited(`## Now\n${old}\n`, entry({ now: text, replaces: "Old" }, text));
    expect(parseNote(note)).toMatchObject({
      properties: {},
      sensitivity: "normal",
      headings: [{ text: "Now" }, { text: "Log" }],
      links: [{ target: "S" }],
      tags: [],
      blocks: [],
      taskLines: [],
    });
    expect(note).not.toMatch(/(?<!\\)[<`]|::|%%/);
    expect(edited(note, entry({ now: text })).split("## Log")[0]).toBe(note.split("## Log")[0]);
  }
});

test("a fact changes no other byte, and taking it back restores them all", () => {
  const around = fc.subarray([
    "Intro ü",
    "```\n## Now\nStarts 11 January\n```",
    "- [ ] Task",
    "> Quote",
    "| a |\n|---|",
  ]);
  const notes = fc.record({
    mark: fc.constantFrom("", "\uFEFF"),
    end: fc.constantFrom("\n", "\r\n"),
    properties: fc.constantFrom("", "---\ntags:  [a]\n---\n", "---\nSensitivity: normal # mine\nz: 1\n---\n"),
    above: around,
    below: around,
    marker: fc.constantFrom("", "- ", "* ", "+   ", "1. ", "> "),
    first: fc.constantFrom("", "Quoted 14,200. ", "Ask [[Jo]]!  "),
    last: fc.constantFrom("", ".", ". Has a van", " ^id", "  "),
    change: fc.constantFrom<NowChange>(MOVE, ADD),
  });
  fc.assert(
    fc.property(notes, ({ mark, end, properties, above, below, marker, first, last, change }) => {
      const now = `${marker}${first}Starts 11 January${last}`;
      const body = [...above, "## Now", now, "## Else", ...below, "## Log", "- old\n"].join("\n\n");
      const before = mark + (properties + body).replaceAll("\n", end);
      const after = edited(before, entry(change));
      const expected =
        change === MOVE
          ? `${before.replace(`${now + end + end}## Else`, (old) => old.replace("11 J", "18 J"))}${LINE} (was: Starts 11 January)`
          : before + LINE;
      expect(after.replace(/(?:\r?\n)+\S+ +Likes tea/, "")).toBe(expected + end);

      const raising = { ...entry(change), level: "private" as const };
      const unlogged = removeLogLines(Buffer.from(edited(before, raising)), raising)!;
      const { bytes } = takeBackFacts(unlogged, raising, Buffer.from(before));
      expect(restoreSensitivity(bytes, Buffer.from(before)).toString()).toBe(before);
    }),
    { seed: 4870, numRuns: sampleOrSoak({ sample: 100, soak: 5000 }) },
  );
});

const TOPICS = [
  ["Kitchen renovation", "kitchen"],
  ["Car"],
  ["Tax return"],
  ["Tax return 2026"],
  ["Café move", "move"],
  ["House move", "move"],
].map(([name = "", ...aliases]) => ({ path: name, name, aliases }));

test.each([
  ["Finish the kitchen renovation", "Kitchen renovation"],
  ["The Kitchen", "Kitchen renovation"],
  ["Car: MOT", "Car"],
  ["File the tax return 2026", "Tax return 2026"],
  ["cafe move", "Café move"],
  ["Car hire in Spain", undefined],
  ["Carpet", undefined],
  ["Move", undefined],
  ["Kitchen renovation after the house move", undefined],
])("the case %j belongs to %j", (title, name) => {
  expect(matchTitleToTopic(title, TOPICS)?.name).toBe(name);
});
