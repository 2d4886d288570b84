import { expect, test } from "vitest";
import { parseNote } from "@/vault-adapter/parse/parse-note";

// Invented notes in the shapes that Obsidian and its plugins write. parse.test.ts has the forms of links and tags.

test.each<[string, object]>([
  ["", { properties: {} }],
  [
    "tags:\naliases:\ndone:\n",
    { properties: { tags: null, aliases: null, done: null }, tags: [], aliases: [] },
  ],
  ["tags: []\n", { tags: [] }],
  ["tags:\n  - \n", { tags: [] }],
  ["TAGS:\n  - clay\n  - kiln/gas\n", { tags: ["clay", "kiln/gas"] }],
  ["tags: clay\n", { tags: ["clay"] }],
  ["tags: clay, kiln\naliases: Pot, Jar\n", { tags: [], aliases: ["Pot, Jar"] }],
  [
    "fired: true\nglazed: yes\ncone: 6\nat: 2027-03-01T09:30:00\nmix:\n  ash: [1.5, two]\nhow: |-\n  Dip\n  Dry\n",
    {
      properties: {
        fired: true,
        glazed: "yes",
        cone: 6,
        at: "2027-03-01T09:30:00",
        mix: { ash: [1.5, "two"] },
        how: "Dip\nDry",
      },
    },
  ],
  ['{\n"tags": ["clay"],\n"cone": 6\n}\n', { properties: { tags: ["clay"], cone: 6 }, tags: ["clay"] }],
  ['created: {{date}}\nkind: "[[Pots]]"\n', { isTemplate: true, links: [{ target: "Pots", line: 3 }] }],
])("the properties %j are read", (yaml, expected) => {
  expect(parseNote(`---\n${yaml}---\n`)).toMatchObject({ ...expected, problem: null, sensitivity: "normal" });
});

test.each<[string, string, number[]]>([
  ["nested callouts", "> [!note] Kiln\n> - [ ] Load\n> > [!tip]\n> > - [x] Light", [2, 4]],
  ["plain items", "- Shelf\n    - [ ] Wipe\n        - Top\n            - [ ] Dry", [2, 4]],
  ["every kind of marker", "- [ ] a\n* [ ] b\n+ [ ] c\n\n1. [ ] d\n2) [ ] e", [1, 2, 3, 5, 6]],
  ["a task of several lines", "- [ ] Load\n  the kiln\n  ```\n  - [ ] code\n  ```\n- [ ] Light", [1, 6]],
  ["lines that start with an invisible space", "- Shelf\n\t- [ ] Wipe\n\u200B\t- [ ] Dry", [2]],
  ["an HTML comment", "<!--\n- [ ] Hidden\n-->\n\n- [ ] Shown", [5]],
  ["a Kanban board", "## Doing\n\n- [ ] Glaze\n\n%% kanban:settings\n```\n{}\n```\n%%", [3]],
])("the tasks among %s are found on their lines", (_, text, lines) => {
  expect(parseNote(text).taskLines.map(({ line }) => line)).toEqual(lines);
});

test("headings keep their links, and links in headings and tasks count", () => {
  expect(
    parseNote("# About [[Clay]]\n\nGlaze\n---\n- [ ] Weigh ![[Scale.png]] [[#Glaze]] ^weigh"),
  ).toMatchObject({
    headings: [
      { level: 1, text: "About [[Clay]]", line: 1 },
      { level: 2, text: "Glaze", line: 3 },
    ],
    links: [
      { target: "Clay", line: 1 },
      { target: "Scale.png", line: 5 },
      { target: "", subpath: "Glaze" },
    ],
    blocks: ["weigh"],
  });
});
