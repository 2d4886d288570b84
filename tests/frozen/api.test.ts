import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildOpenApiDocument } from "@/lib/contracts/openapi";
import { version } from "@/package.json";
import { findBreakingApiChanges } from "../support/breaking-changes";
import { ROOT } from "../support/server";

const COMMITTED = path.join(ROOT, "docs/openapi.json");
const today = JSON.stringify(buildOpenApiDocument(version), null, 1);

test("the API keeps all that docs/openapi.json promises (`npx vitest run frozen --update` adds to it)", async () => {
  // First, so that updating cannot write a break into the document.
  expect(findBreakingApiChanges(JSON.parse(readFileSync(COMMITTED, "utf8")), JSON.parse(today))).toEqual([]);
  await expect(`${today}\n`).toMatchFileSnapshot(COMMITTED);
});

function breaksOf(change: (parts: Record<string, any>) => unknown): string[] {
  const document = JSON.parse(today);
  const { post: operation } = document.paths["/claims/{id}/heartbeat"];
  change({
    ...document,
    operation,
    list: document.paths["/leases"].get,
    body: operation.requestBody.content["application/json"].schema,
    problem: document.components.schemas.Problem,
  });
  return findBreakingApiChanges(JSON.parse(today), document);
}

test.each<[string, (parts: Record<string, any>) => unknown]>([
  ["GET /leases is gone", ({ paths }) => delete paths["/leases"]],
  ["is no longer called heartbeat", ({ operation }) => (operation.operationId = "beat")],
  ["is no longer open to worker", ({ operation }) => (operation.description = "Open to owner.")],
  ["is no longer open to every role", ({ list }) => (list.description = "Open to owner, worker.")],
  ["no longer answers 200", ({ operation }) => delete operation.responses[200]],
  ["can now answer 204", ({ operation }) => (operation.responses[204] = {})],
  ["request.progress is gone", ({ body }) => delete body.properties.progress],
  ["request.progress is now required", ({ body }) => body.required.push("progress")],
  ["request.progress is no longer string", ({ body }) => (body.properties.progress = { type: "number" })],
  ["request.progress has another maxLength", ({ body }) => (body.properties.progress.maxLength = 9)],
  ["request.progress has another enum", ({ body }) => (body.properties.progress.enum = ["some"])],
  ["request.query:limit is gone", ({ list }) => (list.parameters = [])],
  ["answer.hint is gone", ({ problem }) => delete problem.properties.hint],
  ["answer.hint can now be missing", ({ problem }) => (problem.required = [])],
  ["answer.hint can now be null", ({ problem }) => (problem.properties.hint.type = ["string", "null"])],
  ['answer.code has lost "invalid_input"', ({ problem }) => problem.properties.code.enum.shift()],
  ["answer.errors[].path is gone", ({ problem }) => delete problem.properties.errors.items.properties.path],
])("a break is found: %s", (what, change) => {
  expect(breaksOf(change)).toContainEqual(expect.stringContaining(what));
});

test("additions break nothing", () => {
  const breaks = breaksOf(({ paths, operation, body, problem }) => {
    paths["/spoons"] = { post: operation };
    operation.description = "Open to every role.";
    body.properties.mood = { type: "string" };
    body.properties.progress = { anyOf: [{ ...body.properties.progress, maxLength: 1e6 }, { type: "null" }] };
    problem.properties.advice = { type: "string" };
    problem.required.push("advice");
    problem.properties.code.enum.push("too_tired");
  });
  expect(breaks).toEqual([]);
});
