import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { initVault } from "@/vault-adapter/init";
import { openTestApp } from "../support/test-app";
import { writeFiles } from "../support/folders";

const typed = (properties: string, body = "") => `---\n${properties}\n---\n${body}`;
const listed = ({ items }: any) => items.map(({ rule, path, line }: any) => `${path}:${line} ${rule}`);

test.each<[Record<string, string>, string[]]>([
  [
    { "A.md": typed('a: 1\nup: "[[Gone]]"', "text\n[[A]] and\n![[gone.png]]") },
    ["A.md:3 broken_link", "A.md:7 broken_link"],
  ],
  [
    {
      "A.md": "[[B#Gone]] [[B#^no]]\n[[B#part two]] [[B#^yes]] [[c.pdf#page=2]]",
      "B.md": "# Part: two\nx ^yes",
      "c.pdf": "",
    },
    ["A.md:1 missing_heading", "A.md:1 missing_heading"],
  ],
  [
    { "A.md": "[[Twin]]\n[[X/Twin]]", "X/Twin.md": "", "X/Beside.md": "[[Twin]]", "Y/twin.md": "" },
    ["A.md:1 ambiguous_link", "Y/twin.md:1 duplicate_name"],
  ],
  [
    {
      "A.md": '```sh\n[[ -z "$VAR" ]]\n```\n[[release v2.4 notes]] [[{{title}}]] [[<% tp.date.now() %>]]',
      "release v2.4 notes.md": "",
    },
    [],
  ],
  [{ "Template.md": typed("created: {{date}} {{time}}"), "A.md": typed("type: anything", "- [ ] open") }, []],
])("in any vault, %j gives %j", async (notes, findings) => {
  expect(listed(await (await openTestApp({ notes })).owner("checkVault"))).toEqual(findings);
});

test("a link to an alias is broken, and the finding says what to write", async () => {
  const { owner } = await openTestApp({
    notes: { "A.md": "[[Sam]]", "Samuel Example.md": typed("aliases: [Sam]") },
  });
  expect((await owner("checkVault")).items[0].detail).toContain("[[Samuel Example|Sam]]");
});

test.each<[string, string, string[]]>([
  ["People/Sam.md", typed("type: person\nshoe_size: 44"), []],
  ["Anywhere.md", "No type", []],
  ["People/Sam.md", typed("a: 1\ntype: persn"), ["3 unknown_type"]],
  ["Projects/Sam.md", typed("type: Person"), ["2 wrong_folder"]],
  ["Conversations/Call.md", typed("type: source\ndate: 2027-02-30"), ["1 undated_name", "3 bad_value"]],
  ["Conversations/2027-03-01 Call.md", typed("type: source"), ["1 missing_property"]],
  ["Projects/Quote.md", typed("type: task\nstatus: waiting\nwaiting_on:"), ["4 missing_property"]],
  ["Projects/Quote.md", typed("type: task\nstatus: maybe"), ["3 bad_value"]],
  ["Projects/Quote.md", typed("type: task\nstatus: done", "- [x] a\n- [ ] b"), ["6 task_mismatch"]],
  ["Resources/Oak.md", typed("type: resource", "[[Oak]]"), ["1 orphan"]],
  ["_system/types/odd.md", typed("defines: odd\nfields:\n  a: {requird: true}"), ["3 bad_value"]],
])("with types defined, %s holding %j gives %j", async (name, text, findings) => {
  const app = await openTestApp({ notes: { [name]: text } });
  initVault(app.vault);
  expect(listed(await app.owner("checkVault"))).toEqual(findings.map((finding) => `${name}:${finding}`));
});

test("a finding goes as soon as its note is mended", async () => {
  const app = await openTestApp({ notes: { "A.md": "[[B]]" } });
  expect((await app.owner("checkVault")).total).toBe(1);
  writeFiles(app.vault, { "B.md": "" });
  expect((await app.owner("checkVault")).total).toBe(0);
});

test("nothing is said of what lies in a folder that cannot be entered", async () => {
  const app = await openTestApp({ notes: { "A.md": "[[Closed/B]]" } });
  symlinkSync(path.join(app.vault, "Closed"), path.join(app.vault, "Closed"));
  await app.owner("createCase", { title: "A", noteRefs: [{ path: "Closed/B.md" }] });
  expect(listed(await app.owner("checkVault"))).toEqual(["Closed:1 unreadable"]);
});
