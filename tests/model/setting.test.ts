import { readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { listFilesRecursively } from "@/lib/runtime/files";
import { createFakeAuthenticator } from "../support/authenticator";
import { askForPlan } from "../support/model-servers";
import { SCRIPTED_MODEL } from "../support/scripted-model";
import { expectRefusal, getRefusalCode, openTestApp } from "../support/test-app";

const LOCAL = { kind: "openai", url: "http://127.0.0.1:1/v1", name: "own-model" };

test("the model is off until the owner chooses it in a browser, and nobody else is shown it", async () => {
  const app = await openTestApp();
  const operator = await app.agent("Ant", "operator");
  expect(await askForPlan(app)).toMatchObject({ cause: "off" });
  expect(await getRefusalCode(app.key("updateSettings", { model: LOCAL }))).toBe("human_required");
  expect(await getRefusalCode(app.key("saveModelKey", { key: "abc" }))).toBe("human_required");
  expect(await getRefusalCode(operator("updateSettings", { model: LOCAL }))).toBe("forbidden");
  await expectRefusal(app.owner("issueGrant", { holderId: operator.id, actions: ["updateSettings"] }));

  const { model } = await app.owner("updateSettings", { model: LOCAL });
  expect(model).toEqual({ ...LOCAL, timeoutSeconds: 120, dailyCalls: 300 });
  expect(await getRefusalCode(app.key("updateSettings", { model: null }))).toBe("human_required");
  expect((await operator("getSettings")).model).toBeNull();
  expect(await getRefusalCode(operator("getModelStatus"))).toBe("forbidden");
  expect(JSON.stringify(await operator("listEvents"))).not.toContain(LOCAL.name);
});

test("choosing a model needs the passkey, and turning it off does not", async () => {
  const { owner } = await openTestApp();
  const key = createFakeAuthenticator("http://localhost:4870");
  await owner("enrolPasskey", {
    label: "Laptop",
    registration: key.create(await owner("getPasskeyOptions")),
  });
  const { facts } = await expectRefusal(owner("updateSettings", { model: LOCAL }));
  await owner("updateSettings", { model: LOCAL }, { assertion: key.get(facts!.passkey) });
  expect((await owner("updateSettings", { model: null })).model).toBeNull();
});

test("a setting that cannot work, or would show a key, is refused", async () => {
  const app = await openTestApp({ notes: {} });
  const refusals: [model: object, field: string][] = [
    [{ kind: "codex" }, "model.kind"],
    [{ kind: "anthropic", name: "a" }, "model.keyFile"],
    [{ kind: "anthropic", name: "a", keyFile: "the-key-itself" }, "model.keyFile"],
    [{ kind: "anthropic", name: "a", keyFile: path.join(app.vault, "key.txt") }, "model.keyFile"],
    [{ kind: "command", argv: [] }, "model.argv"],
    [{ kind: "claude", dailyCalls: 0 }, "model.dailyCalls"],
    [{ ...LOCAL, url: "localhost:11434" }, "model.url"],
  ];
  for (const [model, field] of refusals) {
    const refusal = await expectRefusal(app.owner("updateSettings", { model }));
    expect(refusal.errors?.[0]?.path).toBe(field);
    expect(JSON.stringify(refusal)).not.toContain("the-key-itself");
  }
});

test("a pasted key is in one private file and nowhere else, until it is no longer used", async () => {
  const app = await openTestApp();
  const key = `sk-ant-${"k".repeat(40)}`;
  const holders = () => listFilesRecursively(app.folder).filter((file) => readFileSync(file).includes(key));
  await app.owner("saveModelKey", { key });
  const { keyFile } = await app.owner("saveModelKey", { key }, "an idempotency key");
  await app.owner("updateSettings", { model: { ...LOCAL, keyFile } });
  await app.owner("takeBackup");
  await app.owner("exportLedger", { path: path.join(app.folder, "all.jsonl") });
  await app.restart(() => expect(holders()).toEqual([keyFile]));
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);

  await app.owner("updateSettings", { model: null });
  await app.restart();
  await app.restart(() => expect(holders()).toEqual([]));
});

test("every call counts towards the owner's day, side by side and across restarts", async () => {
  const app = await openTestApp({ now: "2027-03-01T20:00:00.000Z" });
  const model = await app.useModel("down", {});
  await app.owner("updateSettings", {
    timeZone: "Europe/Berlin",
    model: { ...SCRIPTED_MODEL, dailyCalls: 3 },
  });
  await askForPlan(app);
  await app.restart();
  expect(await Promise.all([1, 2, 3].map(() => askForPlan(app)))).toMatchObject([
    { ok: true },
    { ok: true },
    { cause: "over_limit", retryAfterSeconds: 3 * 3600 },
  ]);
  expect(model.prompts).toHaveLength(3);
  expect((await app.owner("getModelStatus")).today).toEqual({
    calls: 3,
    inputTokens: 2000,
    outputTokens: 200,
    costUsd: 0.02,
  });
  app.advanceClock(DAY_SECONDS / 8);
  expect(await askForPlan(app)).toMatchObject({ ok: true });
});

test("the test and the doctor say what is wrong", async () => {
  const app = await openTestApp();
  const doctor = async () => (await app.owner("runDoctor")).checks.find(({ name }: any) => name === "Model");
  const { keyFile } = await app.owner("saveModelKey", { key: "abc" });
  await app.owner("updateSettings", { model: { ...LOCAL, keyFile } });
  rmSync(keyFile);
  const message = `The key file ${keyFile} cannot be read.`;
  expect(await app.owner("testModel")).toEqual({ cause: "refused", message });
  expect(await doctor()).toMatchObject({ state: "fail", detail: message });

  const answerWith = (sum: number) =>
    app.owner("updateSettings", { model: { kind: "command", argv: ["echo", JSON.stringify({ sum })] } });
  await answerWith(7);
  expect(await doctor()).toMatchObject({
    state: "warn",
    detail: expect.stringContaining("last call failed"),
  });
  expect((await app.owner("testModel")).cause).toBe("nonsense");
  await answerWith(42);
  expect(await app.owner("testModel")).toEqual({ cause: null, message: "The model works." });
  expect((await doctor()).state).toBe("ok");
});
