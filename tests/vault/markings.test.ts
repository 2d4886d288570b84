import { expect, test } from "vitest";
import Sqlite from "better-sqlite3";
import { openCacheDatabase } from "@/lib/search/cache-file";
import { VAULT_INDEX_SCHEMA } from "@/vault-adapter/index/schema";
import { openTestApp, getRefusalCode } from "../support/test-app";

const marked = (yaml: string) => `---\n${yaml}\n---\nQuince\n`;
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const PADDING = "Ångström 桂\n".repeat(400_000);

/** Each note, the level that it has, and whether the check reports it. */
const NOTES: Record<string, [string | Buffer, string, boolean]> = {
  unmarked: ["Quince", "normal", false],
  rule: ["Quince\n\n---\nSensitivity: 95%\n", "normal", false],
  example: ["Quince\n```yaml\n---\nsensitivity: restricted\n---\n```\n", "normal", false],
  template: [marked("date: {{date}} {{time}}"), "normal", false],
  "other property": [marked("sensitivity_analysis: done"), "normal", false],
  "other case": [marked("Sensitivity: Highly Restricted"), "highly_restricted", false],
  bom: [`\uFEFF${marked("sensitivity: restricted")}`, "restricted", false],
  crlf: [marked("sensitivity: restricted").replaceAll("\n", "\r\n"), "restricted", false],
  utf16: [utf16(marked("sensitivity: restricted")), "restricted", false],
  unknown: [marked("sensitivity: confidential"), "restricted", true],
  misspelt: [marked("sensitivity: privat"), "restricted", true],
  "misspelt name": [marked("sensitivty: restricted"), "restricted", true],
  empty: [marked("sensitivity: #restricted"), "restricted", true],
  number: [marked("sensitivity: 3"), "restricted", true],
  list: [marked("sensitivity: [normal, highly_restricted]"), "highly_restricted", true],
  twice: [marked("sensitivity: normal\nsensitivity: private"), "restricted", true],
  "twice in two cases": [marked("sensitivity: normal\nSensitivity: private"), "restricted", true],
  broken: [marked("a: [unclosed"), "restricted", true],
  "inside a quote": [marked('a: "one\nsensitivity: secret\ntwo"'), "restricted", true],
  "broken template": [marked("date: {{date}} {{time}}\nsensitivity: private"), "restricted", true],
  "blank first line": [`\n${marked("sensitivity: confidential")}`, "restricted", true],
  "under a heading": [`# Title\n${marked("sensitivity: private")}`, "restricted", true],
  "second block": [`---\na: 1\n---\n${marked("sensitivity: private")}`, "restricted", true],
  unclosed: ["---\nsensitivity: secret\nQuince", "restricted", true],
  "bom and a stray byte": [
    Buffer.concat([Buffer.from(`\uFEFF${marked("sensitivity: secret")}`), Buffer.from([0xe9])]),
    "restricted",
    true,
  ],
  binary: [Buffer.alloc(101, 1), "restricted", true],
  large: [marked("a: 1") + PADDING, "normal", true],
  "large and marked": [
    `\uFEFF${marked("sensitivity: highly_restricted")}${PADDING}`,
    "highly_restricted",
    true,
  ],
  "large in utf16": [utf16(marked("sensitivity: private") + PADDING), "private", true],
  "large and unknown": [marked("sensitivity: confidential") + PADDING, "restricted", true],
};

test("a marking that is not understood hides its note and is reported, whatever the size or encoding", async () => {
  const notes = Object.entries(NOTES).map(([name, [content, level, reported]]) => ({
    path: `${name}.md`,
    content,
    level,
    reported,
  }));
  const app = await openTestApp({
    notes: Object.fromEntries(notes.map(({ path, content }) => [path, content])),
  });
  const operator = await app.agent("Router", "operator");
  const paths = ({ items }: any) => items.map(({ path }: any) => path).sort();

  for (const { path, level } of notes) {
    expect((await app.owner("getNote", { path })).sensitivity, path).toBe(level);
    if (level.endsWith("restricted"))
      expect(await getRefusalCode(operator("getNote", { path }))).toBe("not_found");
  }
  expect(paths(await operator("listNotes"))).toEqual(
    paths({ items: notes.filter(({ level }) => !level.endsWith("restricted")) }),
  );
  const findings = await app.owner("checkVault");
  expect(paths(findings)).toEqual(paths({ items: notes.filter(({ reported }) => reported) }));
  expect(findings.items.find(({ path }: any) => path === "unknown.md")).toMatchObject({
    rule: "bad_frontmatter",
    line: 2,
    detail: expect.stringContaining('"confidential"'),
  });
});

test("an index that the first release made is not believed", async () => {
  const app = await openTestApp({ notes: { "Health.md": marked("sensitivity: confidential") } });
  const operator = await app.agent("Router", "operator");
  await app.restart(() => {
    const firstSchema = VAULT_INDEX_SCHEMA.replace(/-- \d+/, "-- 1");
    const stamped = openCacheDatabase(`${app.home.index}.old`, firstSchema, app.vault);
    const index = new Sqlite(app.home.index);
    index
      .prepare("update made_for set stamp = ?")
      .run(stamped.prepare("select * from made_for").pluck().get());
    index.exec("update files set sensitivity = 0").close();
    stamped.close();
  });
  await app.waitForIndex();
  expect((await operator("search", { q: "quince" })).total).toBe(0);
  expect((await app.owner("search", { q: "quince" })).total).toBe(1);
});

test("a hidden note in another folder does not change a draft's name", async () => {
  const app = await openTestApp({ notes: { "Health/Doctor.md": marked("sensitivity: restricted") } });
  const ant = await app.agent("Ant");
  const create = { action: "create", title: "Doctor" };
  expect((await ant("writeNote", create)).path).toBe("Inbox/Drafts/Doctor.md");
  expect((await ant("writeNote", { ...create, folder: "Inbox/Drafts/More" })).path).toBe(
    "Inbox/Drafts/More/Doctor 2.md",
  );
});
