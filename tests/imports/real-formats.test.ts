import { expect, test } from "vitest";
import { lines, withSource } from "./support";

// Invented exports in the shapes that real programs write. Each holds the same two tasks.

const DAY = "Tue Jan 05 2027 10:00:00 GMT+0000 (GMT)";
const LINEAR = lines(
  '"ID","Team","Title","Description","Status","Estimate","Priority","Project","Labels","Cycle Name","Cycle Start","Created","Completed","Canceled","Archived","Due Date"',
  `"POT-1","Pottery","Fire the kiln","Slowly,\nand ""cone 6""","Todo",3,"High","Spring","kiln","Cycle 2","${DAY}","${DAY}",,,,`,
  `"POT-2","Pottery","Buy clay",,"Done",,"Low",,"",,,"${DAY}","${DAY}",,,`,
);
const BEADS = lines(
  {
    id: "pot-a1",
    title: "Fire the kiln",
    description: 'Slowly,\nand "cone 6"',
    status: "open",
    priority: 1,
    issue_type: "task",
    labels: ["kiln"],
    created_at: "2027-01-05T02:00:00.123456-08:00",
    dependencies: [{ issue_id: "pot-a1", depends_on_id: "pot-a1.2", type: "discovered-from" }],
  },
  { id: "pot-a1.2", title: "Buy clay", status: "closed", closed_at: "2027-01-05T02:00:00.5-08:00" },
);
const BACKLOG = {
  "backlog/tasks/pot-1 - Fire-the-kiln.md": lines(
    "---",
    "id: POT-1",
    "title: >-",
    "  Fire the",
    "  kiln",
    "status: To Do",
    "assignee:",
    "  - '@ada'",
    "created_date: '2027-01-05 10:00'",
    "labels:",
    "  - kiln",
    "dependencies: []",
    "milestone:",
    "priority: high",
    "---",
    "## Description",
    "<!-- SECTION:DESCRIPTION:BEGIN -->",
    'Slowly,\nand "cone 6"',
    "<!-- SECTION:DESCRIPTION:END -->",
  ),
  "backlog/completed/pot-1.10 - Buy-clay.md": lines("---", "id: POT-1.10", "title:", "status: Done", "---"),
};
const VAULT = {
  "Pottery.md": lines(
    "> [!todo] This week",
    "> - [ ] Fire the kiln #kiln ⏫",
    "",
    "```tasks",
    "not done",
    "```",
    "1. [ ] Buy clay",
  ),
};

const KILN = {
  title: "Fire the kiln",
  status: "ready",
  priority: "P1",
  tags: ["kiln"],
  summary: expect.stringContaining('Slowly,\nand "cone 6"'),
};

test.each([
  ["csv", { "a.csv": LINEAR }, "a.csv", KILN, "closed"],
  ["beads", { "a.jsonl": BEADS }, "a.jsonl", KILN, "closed"],
  ["backlog", BACKLOG, "", KILN, "closed"],
  ["vault", VAULT, "", { title: "Fire the kiln #kiln", status: "draft", priority: "P1" }, "draft"],
])("%s comes in once, and can be undone", async (kind, files, at, kiln, clayStatus) => {
  const { app, apply, cards } = await withSource(kind, files, at);
  const first = await apply();
  const { "Buy clay": clay, ...others } = await cards();
  expect(clay.status).toBe(clayStatus);
  expect(Object.values(others)).toMatchObject([kiln]);
  expect(JSON.stringify(others)).not.toContain("SECTION:");
  expect(await apply()).toMatchObject({ found: 2, imported: 0 });
  await app.owner("undoBatch", { id: first.batchId });
  expect((await app.owner("listTasks", { status: "cancelled" })).total).toBe(2);
});
