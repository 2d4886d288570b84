import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { expectRefusal } from "../support/test-app";
import { writeFiles } from "../support/folders";
import { openTestHermesBoard } from "../support/hermes";
import { ledgerSize, lines, reasons, withSource } from "./support";

const task = (yaml: string, body = "") => `---\n${yaml}\n---\n${body}`;
const blockedBy = (id: string) => [{ depends_on_id: id, type: "blocks" }];
const withIssues = (text: string) => withSource("beads", { ".beads/issues.jsonl": text });

test("Backlog.md: loose YAML, ids in other spellings, criteria and folders", async () => {
  const { folder, apply, cards } = await withSource("backlog", {});
  writeFiles(`${folder}/backlog`, {
    "tasks/task-2 - Ship.md": task(
      `id: task-2\ntitle: CLI: ship it\nstatus: In Progress\nassignee: @ida\nlabels: [web]\npriority: high
dependencies:\n  - BACK-001\ndue_date: 2027-04-01\nonStatusChange: touch ${folder}/ran`,
      "## Acceptance Criteria\n- [x] #1 It builds\n- [ ] #2 It starts\n\n## Notes\n- Not a criterion\n",
    ),
    "tasks/task-2 - Twin.md": task("id: TASK-2\ntitle: Another with that id"),
    "tasks/readme.md": "Tasks go here.",
    "completed/task-1 - Plan.md": task("id: task-1\ntitle: Plan it\nupdated_date: '2027-01-05 10:00'"),
    "drafts/draft-1 - Muse.md": task("id: draft-1\ntitle: Muse on it"),
    "archive/tasks/task-3 - Old.md": task("id: task-3\ntitle: Given up\nstatus: To Do"),
  });
  expect(await apply()).toMatchObject({ imported: 5, skipped: [{ source: "tasks/readme.md" }], doubts: [] });
  expect(await cards()).toMatchObject({
    "CLI: ship it": {
      status: "ready",
      priority: "P1",
      dueOn: "2027-04-01",
      tags: ["web"],
      definitionOfDone: ["It builds", "It starts"],
      dependencies: [{ title: "Plan it" }],
      summary: expect.stringContaining("Assignee: @ida"),
    },
    "Plan it": { status: "closed", completedOn: "2027-01-05" },
    "Muse on it": { status: "draft" },
    "Given up": { status: "cancelled" },
  });
  expect(existsSync(`${folder}/ran`)).toBe(false);
  expect((await apply()).imported).toBe(0);
});

test("Backlog.md: another project's task-1 is another task, and a renamed one is the same", async () => {
  const first = (title: string) => task(`id: task-1\ntitle: ${title}\ncreated_date: 2027-01-01`);
  const { folder, apply } = await withSource(
    "backlog",
    { "a/tasks/1.md": first("Plan"), "b/tasks/1.md": first("Dig") },
    "a",
  );
  await apply();
  expect((await apply({ path: `${folder}/b` })).imported).toBe(1);
  writeFiles(folder, { "a/tasks/1.md": first("Plan well") });
  expect((await apply()).imported).toBe(0);
});

test("Backlog.md: a task that is cut off stops the import", async () => {
  const { app, apply } = await withSource("backlog", {
    "tasks/1.md": task("id: task-1\ntitle: Plan"),
    "tasks/2.md": "---\nid: task-2\ntit",
  });
  const size = ledgerSize(app);
  expect((await expectRefusal(apply())).detail).toContain("is damaged at tasks/2.md");
  expect(ledgerSize(app)).toEqual(size);
  expect((await apply({ partial: true })).imported).toBe(1);
});

test("beads: fields, edges that dangle or go round, tombstones and memories", async () => {
  const { apply, cards } = await withIssues(
    lines(
      "// exported by hand",
      {
        id: "b-1",
        title: "Paint",
        priority: 0,
        dependencies: blockedBy("b-2"),
        comments: [{ author: "ida", text: "Blue" }],
      },
      { id: "b-2", title: "Sand", status: "closed", closed_at: "2027-01-05T10:00:00.123456789-08:00" },
      { id: "b-3", title: "Hen", dependencies: [...blockedBy("b-4"), ...blockedBy("b-9")] },
      { id: "b-4", title: "Egg", dependencies: blockedBy("b-3") },
      { id: "b-5", title: "Gone", status: "tombstone" },
      { _type: "memory", key: "style" },
    ),
  );
  const { skipped, doubts } = await apply();
  expect(reasons(skipped)).toEqual([expect.stringContaining("tombstone"), expect.stringContaining("memory")]);
  expect(reasons(doubts)).toEqual([expect.stringContaining("cycle"), expect.stringContaining("b-9")]);
  expect(await cards()).toMatchObject({
    Paint: {
      priority: "P0",
      dependencies: [{ title: "Sand" }],
      summary: expect.stringContaining("ida: Blue"),
    },
    Sand: { status: "closed", priority: "P2", completedOn: "2027-01-05" },
    Hen: { dependencies: [{ title: "Egg" }] },
    Egg: { dependencies: [] },
  });
});

test("beads: of two versions of an issue, the later is taken", async () => {
  const version = (title: string, day: string) => ({ id: "b-1", title, updated_at: `${day}T09:00:00Z` });
  const { preview } = await withIssues(lines(version("New", "2027-02-01"), version("Old", "2027-01-01")));
  expect(await preview()).toMatchObject({ found: 2, sample: [{ title: "New" }] });
});

test("beads: a file that is cut off is named, and the ledger is untouched", async () => {
  const { app, preview, apply } = await withIssues(`${lines({ id: "b-1", title: "Paint" })}{"id":"b-2","ti`);
  const size = ledgerSize(app);
  expect((await preview()).damage).toContain("is damaged at line 2");
  expect((await expectRefusal(apply())).hint).toContain("Nothing was imported");
  expect(ledgerSize(app)).toEqual(size);
});

test("Hermes: every board is read while it is open, with links and comments", async () => {
  const { folder, apply, cards } = await withSource("hermes", {});
  const [main, shop] = [
    openTestHermesBoard(`${folder}/kanban.db`),
    openTestHermesBoard(`${folder}/kanban/boards/shop/kanban.db`),
  ];
  onTestFinished(() => [main, shop].forEach((board) => board.close()));
  const done = main.addTask({
    title: "Measure",
    status: "archived",
    completed_at: new Date("2027-01-05T12:00Z"),
  });
  const running = main.addTask({ title: "Cut", status: "running", assignee: "joiner" });
  main.link(done, running);
  main.addComment(running, "Mind the grain");
  shop.addTask({ title: "Price it", status: "triage" });
  await apply();
  expect(await cards()).toMatchObject({
    Measure: { status: "closed", completedOn: "2027-01-05" },
    Cut: {
      status: "ready",
      dependencies: [{ title: "Measure" }],
      summary: expect.stringContaining("Mind the grain"),
    },
    "Price it": { status: "draft", projectKey: "shop" },
  });
  expect((await apply()).imported).toBe(0);
});

test("Hermes: a file that is no database is refused", async () => {
  const { apply } = await withSource("hermes", { "kanban.db": "These are words, and no board. ".repeat(50) });
  expect((await expectRefusal(apply())).detail).toContain("kanban.db");
});
