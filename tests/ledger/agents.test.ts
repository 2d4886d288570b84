import { expect, test } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { createReadyTask } from "../support/work";

test("model calls are kept with their run, and summed", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const { id, taskId } = await ant("claimTask", { id: await createReadyTask(app.owner), leaseSeconds: 5 });
  const call = {
    id,
    provider: "example",
    modelAsked: "large",
    modelUsed: "large-2",
    inputTokens: 1000,
    outputTokens: 50,
  };
  for (const costUsd of [0.1, 0.2, undefined]) await ant("reportModelCall", { ...call, costUsd });
  expect(await getRefusalCode(ant("reportModelCall", { ...call, inputTokens: -1 }))).toBe("invalid_input");
  app.advanceClock(5);
  expect(await getRefusalCode(ant("reportModelCall", call))).toBe("lease_expired");
  await ant("claimNext");
  expect((await app.owner("getTask", { id: taskId })).runs).toMatchObject([
    {
      usage: { calls: 3, inputTokens: 3000, outputTokens: 150, costUsd: 0.3 },
      modelCalls: [{ modelUsed: "large-2" }, {}, { costUsd: null }],
    },
    { usage: null, modelCalls: [] },
  ]);
});

test("an agent over its writes for the minute is told when to come back, and nobody else is held up", async () => {
  const app = await openTestApp();
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  await app.owner("updateSettings", { writesPerMinute: 2 });
  for (const writer of [ant, ant, bee, app.owner, app.owner, app.owner])
    await writer("createTask", { title: "A" });
  app.advanceClock(45);
  expect(await expectRefusal(ant("createTask", { title: "A" }))).toMatchObject({
    code: "rate_limited",
    facts: { retryAfter: 15 },
  });
  expect((await ant("listTasks")).total).toBe(6);
  app.advanceClock(15);
  expect((await ant("createTask", { title: "A" })).ref).toBe("T-7");
});
