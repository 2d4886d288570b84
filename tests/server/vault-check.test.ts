import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openTestApp } from "../support/test-app";
import { createTempFolder, snapshotFolder, writeFiles } from "../support/folders";
import { callDocketCli } from "../support/cli";

const typed = (properties: string, body = "") => `---\n${properties}\n---\n${body}`;
const listed = ({ items }: any) => items.map(({ rule, path, line }: any) => `${path}:${line} ${rule}`);

test("cards and notes that disagree are found, in the server and by the command", async () => {
  const app = await openTestApp({
    notes: { "Sam.md": typed("cases: [C-2]", "- [ ] Call\n- [ ] Write\n- [x] Met"), "Plain.md": "" },
  });
  const { owner } = app;
  await owner("createCase", {
    title: "A",
    noteRefs: [{ path: "Sam.md" }, { path: "Plain.md", heading: "Gone" }, { path: "Lost.md" }],
  });
  await owner("createCase", { title: "B", lane: "done", noteRefs: [{ path: "Long lost.md" }] });
  await owner("trackLine", { path: "Sam.md", line: 4 });
  const disagreements = [
    "Lost.md:1 broken_note_ref",
    "Plain.md:1 missing_heading",
    "Sam.md:2 one_way_link",
    "Sam.md:2 one_way_link",
  ];
  expect(listed(await owner("checkVault"))).toEqual(disagreements);
  await owner("updateSettings", { knowledgeOnly: true });
  expect(listed(await owner("checkVault", { rule: "untracked_task" }))).toEqual(["Sam.md:5 untracked_task"]);

  const { status, stdout } = await callDocketCli(["check", "--json", "--home", app.home.folder]);
  expect([status, listed({ items: JSON.parse(stdout).findings })]).toEqual([
    1,
    [...disagreements, "Sam.md:5 untracked_task"],
  ]);
});

test("vault init overwrites nothing and checks clean; check needs no home, and fails only on errors", async () => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  const vault = writeFiles(path.join(folder, "vault"), { "AGENTS.md": "Mine [[#Gone]]" });
  const run = (...args: string[]) => callDocketCli(args, { DOCKET_HOME: path.join(folder, "home") });

  expect(JSON.parse((await run("vault", "init", vault, "--json")).stdout).made).toContain(
    "_system/types/person type.md",
  );
  expect(readFileSync(path.join(vault, "AGENTS.md"), "utf8")).toBe("Mine [[#Gone]]");
  const before = snapshotFolder(folder);
  expect(await run("check", vault)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^AGENTS.md:1: warning: .*\n9 notes checked: 0 errors, 1 warning/),
  });
  expect(snapshotFolder(folder)).toEqual(before);
  expect(await run("check", path.join(folder, "nowhere"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not a folder"),
  });

  await run("vault", "init", path.join(folder, "new"));
  expect(JSON.parse((await run("check", path.join(folder, "new"), "--json")).stdout)).toEqual({
    notes: 9,
    findings: [],
  });
});
