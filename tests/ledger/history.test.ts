import { describe, expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { runWriteTransaction } from "@/lib/ledger/write";
import { deleteExpiredRecords } from "@/lib/ledger/set-up";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { serialiseLedger, expectLedgerInvariants } from "../support/invariants";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

test("an event says who changed what, through which door and under which grant", async () => {
  const { key, owner } = await openTestApp();
  const { id } = await owner("createTask", { title: "Milk" });
  await key("updateTask", { id, title: "Oat milk" });
  const [created, edited] = (await owner("listEvents", { stream: "T-1" })).items;
  expect(created).toMatchObject({ sequence: 1, channel: "browser", previousHash: null });
  expect(edited).toMatchObject({
    sequence: 2,
    channel: "cli",
    actor: { id: owner.id },
    grantId: (await owner("listGrants")).items[0].id,
    before: { title: "Milk" },
    after: { title: "Oat milk" },
    previousHash: created.hash,
  });
  expect((await owner("listEvents", { after: created.cursor })).items).toEqual([edited]);
});

test.each(["events", "reviews", "submissions", "grants", "revocations"])(
  "SQL itself cannot rewrite %s",
  async (table) => {
    const app = await openTestApp();
    const ant = await app.agent("Ant");
    await postReview(app.owner, await claimAndSubmit(ant, await createReadyTask(app.owner)));
    await app.owner("retireParticipant", { id: ant.id });
    for (const statement of [
      `update ${table} set rowid = rowid`,
      `delete from ${table}`,
      `replace into ${table} select * from ${table}`,
    ])
      expect(() => app.sqlite().exec(statement)).toThrow("append-only");
  },
);

test("an altered event breaks the chain", async () => {
  const app = await openTestApp();
  await app.owner("createCase", { title: "Kitchen" });
  expectLedgerInvariants(app.sqlite());
  app
    .sqlite()
    .exec("drop trigger events_no_update; update events set payload = replace(payload, 'Kitchen', 'Hall')");
  expect(() => expectLedgerInvariants(app.sqlite())).toThrow("chained");
});

describe("undo", () => {
  test("is a new event that puts the fields back, and leaves later edits of others alone", async () => {
    const { owner } = await openTestApp();
    const { id } = await owner("createTask", { title: "Milk" });
    await owner("completeTask", { id });
    const { change } = owner;
    await owner("updateTask", { id, priority: "P0" });
    await owner("undoChange", { id: change });
    expect(await owner("getTask", { id })).toMatchObject({
      status: "ready",
      completedOn: null,
      priority: "P0",
    });
    expect((await owner("listEvents", { stream: id })).items.at(-1).type).toBe("change.undone");
  });

  test("puts a moved card back in its place in the lane", async () => {
    const app = await openTestApp();
    const { owner } = app;
    for (const title of ["Third", "Second", "First"]) {
      await owner("createTask", { title });
      await owner("createCase", { title });
      app.advanceClock(DAY_SECONDS);
    }
    const changes = [];
    for (const [name, input] of [
      ["moveTask", { id: "T-2", to: "waiting", wait: { on: "A quote" } }],
      ["completeTask", { id: "T-2" }],
      ["updateCase", { id: "C-2", lane: "doing" }],
    ] as const) {
      await owner(name, input);
      changes.unshift(owner.change);
      app.advanceClock(DAY_SECONDS);
    }
    for (const id of changes) await owner("undoChange", { id });
    for (const { items } of [
      await owner("listTasks", { status: "ready", order: "recent" }),
      await owner("listCases", { lane: "todo" }),
    ])
      expect(items.map(({ title }: { title: string }) => title)).toEqual(["First", "Second", "Third"]);
  });

  test("is refused, with the reason, once something rests on the change", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const id = await createReadyTask(owner, { status: "draft" });
    await owner("updateTask", { id, title: "Second" });
    const renamed = owner.change;
    await owner("updateTask", { id, title: "Third" });
    expect((await expectRefusal(owner("undoChange", { id: renamed }))).detail).toContain("title has changed");
    await owner("moveTask", { id, to: "ready" });
    const readied = owner.change;
    await (
      await app.agent("Ant")
    )("claimNext");
    expect((await expectRefusal(owner("undoChange", { id: readied }))).detail).toContain("worked on");
  });
});

describe("an idempotency key", () => {
  test("gives the first answer again, across a restart and a week", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant");
    await createReadyTask(app.owner);
    await createReadyTask(app.owner);
    const first = await ant("claimNext", { leaseSeconds: 5 }, "k");
    await app.restart(() => app.advanceClock(7 * DAY_SECONDS));
    runWriteTransaction(app.runtime().ledger, deleteExpiredRecords);
    const before = serialiseLedger(app.sqlite());
    expect(await ant("claimNext", { leaseSeconds: 5 }, "k")).toEqual(first);
    expect(serialiseLedger(app.sqlite())).toBe(before);
  });

  test("belongs to one participant and one request", async () => {
    const app = await openTestApp();
    const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
    const { id } = await ant("createTask", { title: "Milk", priority: "P1" }, "k");
    expect((await ant("createTask", { priority: "P1", title: "Milk" }, "k")).id).toBe(id);
    expect(await getRefusalCode(ant("createTask", { title: "Eggs" }, "k"))).toBe("idempotency_conflict");
    expect((await bee("createTask", { title: "Milk", priority: "P1" }, "k")).id).not.toBe(id);
  });

  test("is not used up by a refusal, and never stores a token", async () => {
    const app = await openTestApp();
    expect(await getRefusalCode(app.owner("addAgent", { name: "owner", role: "worker" }, "k"))).toBe(
      "invalid_input",
    );
    const { token } = await app.owner("addAgent", { name: "Ant", role: "worker" }, "k");
    expect(serialiseLedger(app.sqlite())).not.toContain(token);
  });
});
