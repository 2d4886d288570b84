import { expect, test } from "vitest";
import { openDesk } from "../support/desk";
import { publicData } from "../support/folders";
import { importAll } from "./support";

test.for([
  ["backlog", "exports/backlog"],
  ["beads", "exports/beads-issues.jsonl"],
  ["csv", "exports/linear-export.csv"],
  ["vault", "vaults/tasks-demo/vault"],
] as const)("%s: %s comes in once, and can be undone", async ([kind, name], { skip }) => {
  const path = publicData(name);
  skip(!path, "The public sample data is not beside the checkout.");
  const desk = await openDesk();
  const first = await importAll(desk, { kind, path });
  expect(first.imported).toBeGreaterThan(first.skipped.length);
  expect((await desk.owner("listTasks")).total).toBe(first.imported);
  expect(await importAll(desk, { kind, path })).toMatchObject({ found: first.found, imported: 0 });
  await desk.owner("undoBatch", { id: first.batchId });
  expect((await desk.owner("listTasks", { status: "cancelled" })).total).toBe(first.imported);
});
