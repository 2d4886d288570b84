import { MAIL, REPLY } from "../support/items";
import { expect, test, vi } from "vitest";
import { openDesk } from "../support/desk";
import { ready, review, WAIT, work } from "../support/work";

/** Tables that do not grow with the work. */
const SMALL = [
  "settings",
  "participants",
  "grants",
  "revocations",
  "credentials",
  "templates",
  "rules",
  "card_counts",
];

test("no request walks a table that grows", async () => {
  const desk = await openDesk({ notes: { "Note.md": "Words" } });
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  // A new connection prepares every statement afresh.
  await desk.restart();
  await desk.settle();
  const sqlite = desk.sqlite();
  const prepare = vi.spyOn(sqlite, "prepare");

  const { id: caseId } = await owner("createCase", { title: "Kitchen" });
  const first = await ready(owner, { caseId, noteRefs: [{ path: "Note.md" }] });
  const second = await ready(owner, { dependsOn: [first] });
  await owner("markSeen");
  await review(owner, await work(ant, first));
  await ant("heartbeat", { id: (await ant("claimNext")).id });
  await owner("updateParticipant", { id: ant.id, paused: true });
  await owner("moveTask", { id: second, to: "waiting", wait: WAIT });
  await owner("undoChange", { id: owner.change });
  await owner("updateCase", { id: caseId, lane: "done", domain: "life" });
  await owner("fileItems", {
    items: [MAIL, REPLY, { channel: "voice" }, { channel: "calendar", title: "Visit" }],
  });
  await owner("updateCase", { id: "C-2", domain: "life" });
  await owner("undoBatch", { id: (await owner("listBatches")).items[0].id });
  await owner("getWatermark", { channel: "mail" });
  await owner("getConvergence");
  for (const reader of [owner, ant]) {
    for (const domain of [undefined, "life"]) {
      for (const name of [
        "listCases",
        "listInbox",
        "listAppointments",
        "listLeases",
        "listHandoffs",
        "listReviewQueue",
        "getCatchUp",
      ] as const)
        await reader(name, { domain, limit: 1 });
      for (const order of ["created", "recent"])
        for (const filter of [{}, { status: "ready" }, { caseId }])
          await reader("listTasks", { domain, order, ...filter });
    }
    for (const filter of [{}, { order: "recent" }, { stream: first }]) await reader("listEvents", filter);
    await reader("listRuns", { id: ant.id });
    await reader("getNote", { path: "Note.md" });
  }

  const statements = new Set(prepare.mock.calls.map(([sql]) => sql));
  prepare.mockRestore();
  const partial = sqlite
    .prepare("select name from sqlite_schema where type = 'index' and sql like '%where%'")
    .pluck()
    .all();
  const tables = sqlite.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
  const walks = [...statements].flatMap((sql) => {
    const plan = sqlite
      .prepare(`explain query plan ${sql}`)
      .all(...Array(sql.split("?").length - 1).fill(null));
    return (plan as { detail: string }[])
      .filter(({ detail }) => {
        const [, table, index] = /^SCAN (\w+)(?: USING (?:COVERING )?INDEX (\w+))?/.exec(detail) ?? [];
        return tables.includes(table) && !SMALL.includes(table!) && !partial.includes(index);
      })
      .map(({ detail }) => `${detail}: ${sql.replace(/select .*? from/s, "select … from")}`);
  });
  expect(statements.size).toBeGreaterThan(80);
  expect(walks).toEqual([]);
});
