import { describe, expect, test } from "vitest";
import { DAY } from "@/lib/domain/agenda/time";
import { write } from "@/lib/ledger/write";
import { tidy } from "@/lib/ledger/set-up";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { contents, expectSound } from "../support/invariants";
import { ready, review, work } from "../support/work";

test("an event says who changed what, through which door and under which grant", async () => {
  const { key, owner } = await openDesk();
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
    const desk = await openDesk();
    const ant = await desk.agent("Ant");
    await review(desk.owner, await work(ant, await ready(desk.owner)));
    await desk.owner("retireParticipant", { id: ant.id });
    for (const statement of [
      `update ${table} set rowid = rowid`,
      `delete from ${table}`,
      `replace into ${table} select * from ${table}`,
    ])
      expect(() => desk.sqlite().exec(statement)).toThrow("append-only");
  },
);

test("an altered event breaks the chain", async () => {
  const desk = await openDesk();
  await desk.owner("createCase", { title: "Kitchen" });
  expectSound(desk.sqlite());
  desk
    .sqlite()
    .exec("drop trigger events_no_update; update events set payload = replace(payload, 'Kitchen', 'Hall')");
  expect(() => expectSound(desk.sqlite())).toThrow("chained");
});

describe("undo", () => {
  test("is a new event that puts the fields back, and leaves later edits of others alone", async () => {
    const { owner } = await openDesk();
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

  test("is refused, with the reason, once something rests on the change", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const id = await ready(owner, { status: "draft" });
    await owner("updateTask", { id, title: "Second" });
    const renamed = owner.change;
    await owner("updateTask", { id, title: "Third" });
    expect((await refusal(owner("undoChange", { id: renamed }))).detail).toContain("title has changed");
    await owner("moveTask", { id, to: "ready" });
    const readied = owner.change;
    await (
      await desk.agent("Ant")
    )("claimNext");
    expect((await refusal(owner("undoChange", { id: readied }))).detail).toContain("worked on");
  });
});

describe("an idempotency key", () => {
  test("gives the first answer again, across a restart and a week", async () => {
    const desk = await openDesk();
    const ant = await desk.agent("Ant");
    await ready(desk.owner);
    await ready(desk.owner);
    const first = await ant("claimNext", { leaseSeconds: 5 }, "k");
    await desk.restart(() => desk.pass(7 * DAY));
    write(desk.runtime().ledger, tidy);
    const before = contents(desk.sqlite());
    expect(await ant("claimNext", { leaseSeconds: 5 }, "k")).toEqual(first);
    expect(contents(desk.sqlite())).toBe(before);
  });

  test("belongs to one participant and one request", async () => {
    const desk = await openDesk();
    const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
    const { id } = await ant("createTask", { title: "Milk", priority: "P1" }, "k");
    expect((await ant("createTask", { priority: "P1", title: "Milk" }, "k")).id).toBe(id);
    expect(await refusedAs(ant("createTask", { title: "Eggs" }, "k"))).toBe("idempotency_conflict");
    expect((await bee("createTask", { title: "Milk", priority: "P1" }, "k")).id).not.toBe(id);
  });

  test("is not used up by a refusal, and never stores a token", async () => {
    const desk = await openDesk();
    expect(await refusedAs(desk.owner("addAgent", { name: "owner", role: "worker" }, "k"))).toBe(
      "invalid_input",
    );
    const { token } = await desk.owner("addAgent", { name: "Ant", role: "worker" }, "k");
    expect(contents(desk.sqlite())).not.toContain(token);
  });
});
