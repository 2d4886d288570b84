import { expect, test } from "vitest";
import { openTestApp } from "../support/test-app";
import { findPublicTestData } from "../support/folders";
import { importAll } from "./support";

test.for([
  ["backlog", "exports/backlog"],
  ["beads", "exports/beads-issues.jsonl"],
  ["csv", "exports/linear-export.csv"],
  ["vault", "vaults/tasks-demo/vault"],
] as const)("%s: %s comes in once, and can be undone", async ([kind, name], { skip }) => {
  const path = findPublicTestData(name);
  skip(!path, "The public sample data is not beside the checkout.");
  const app = await openTestApp();
  const first = await importAll(app, { kind, path });
  expect(first.imported).toBeGreaterThan(first.skipped.length);
  expect((await app.owner("listTasks")).total).toBe(first.imported);
  expect(await importAll(app, { kind, path })).toMatchObject({ found: first.found, imported: 0 });
  await app.owner("undoBatch", { id: first.batchId });
  expect((await app.owner("listTasks", { status: "cancelled" })).total).toBe(first.imported);
});
