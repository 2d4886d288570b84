// tests/ledger/hidden.test.ts tries every operation. The live stream is no operation, and needs a server.
import { expect, test } from "vitest";
import { ASSIGNABLE_ROLES } from "@/lib/domain/auth/actor";
import { useSharedServer } from "../support/shared-server";
import { expectOk } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";

const server = useSharedServer();

test("the live stream, replayed from the start, tells each role only of the work that it may see", async () => {
  const owner = await server.signIn();
  const add = async (task: object) => (await expectOk(owner("POST", "/tasks", task))).id as string;
  const readers = [];
  for (const role of ASSIGNABLE_ROLES) readers.push({ role, ...(await server.agent(role, role)) });
  const ids = {
    sealed: await add({ ...READY_TASK_INPUT, sensitivity: "highly_restricted" }),
    restricted: await add({ ...READY_TASK_INPUT, sensitivity: "restricted" }),
    todo: await add({ title: "Ring the clinic", sensitivity: "private" }),
    ready: await add({ ...READY_TASK_INPUT, sensitivity: "private" }),
    open: await add({ title: "The end" }),
  };

  const told: Record<string, string[]> = {};
  for (const { role, headers } of readers) {
    const stream = await fetch(`${server.url}/api/v1/live`, {
      headers: { ...headers, "last-event-id": "0" },
    });
    let text = "";
    for await (const chunk of stream.body!.pipeThrough(new TextDecoderStream()))
      if ((text += chunk).includes(ids.open)) break;
    told[role] = Object.entries(ids).flatMap(([name, id]) => (text.includes(id) ? name : []));
  }
  expect(told).toEqual({
    worker: ["ready", "open"],
    reviewer: ["open"],
    observer: ["open"],
    operator: ["todo", "ready", "open"],
  });
});
