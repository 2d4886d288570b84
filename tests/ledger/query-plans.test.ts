import { MAIL, REPLY } from "../support/items";
import { expect, test, vi } from "vitest";
import { operations } from "@/lib/contracts/operations";
import { DAY } from "@/lib/domain/agenda/time";
import { REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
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
  "absences",
];

const NARROWED = { q: "kitchen", priority: "P2", tag: "shop" };

test("no request walks a table that grows", async () => {
  const desk = await openDesk({
    notes: { "Note.md": "Words", "Ada.md": "---\nbirthday: 03-05\ntype: task\ndue: 2027-03-01\n---\n" },
  });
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

  await owner("updateSettings", { capacity: true, reviewDay: "fri", weeksToVault: true });
  const { id: house } = await owner("createCase", { title: "House", lane: "doing", dueOn: "2027-03-02" });
  const repeat = { unit: "day", missed: "lapse" };
  const bins = await owner("createTask", { title: "Bins", caseId: house, repeat });
  for (const name of ["completeTask", "skipOccurrence"] as const) await owner(name, { id: bins.id });
  await owner("createTask", { title: "Late", dueOn: "2027-03-01", plannedOn: "2027-03-02" });
  await owner("addGiftTask", { path: "Ada.md" });
  await owner("changeList", { id: house, heading: "To buy", add: ["Nails"], clearTicked: true });
  const fair = await owner("addAppointment", { title: "Fair", on: "2027-03-02", exported: true });
  await owner("addPreparation", { id: fair.id });
  await owner("updateAppointment", { id: fair.id, at: "10:00" });
  await owner("removeTimeEntry", { id: (await owner("trackTime", { minutes: 5 })).id });
  await owner("planWeek", { week: "current", budgets: [{ caseId: house, minutes: 60 }] });
  await owner("getCatchUp");
  await owner("getBriefing");
  desk.pass(10 * DAY);
  await owner("undoBatch", { id: (await owner("markSeen")).tidied.batchId });
  for (const name of ["markSeen", "putAside"] as const) await owner(name);
  await owner("walkWeeklyReview", { start: "full" });
  for (const step of REVIEW_STEPS) await owner("walkWeeklyReview", { done: step });
  for (const name of ["cancelAside", "archivePassed"] as const) await owner(name);
  await owner("updateCase", {
    id: house,
    lane: "dropped",
    openTasks: [{ taskId: bins.id, action: "cancel" }],
  });
  await owner("updateCase", { id: house, lane: "doing", revive: [bins.id] });

  for (const reader of [owner, ant]) {
    for (const domain of [undefined, "life"]) {
      for (const view of operations.listAgenda.input.shape.view.options)
        for (const filter of [{}, { context: "home", minutes: 30 }])
          await reader("listAgenda", { view, domain, ...filter });
      await reader("getWeek", { week: "current", domain });
      await reader("exportCalendar", { domain });
      for (const name of [
        "listCases",
        "listInbox",
        "listAppointments",
        "listLeases",
        "listHandoffs",
        "listReviewQueue",
        "getCatchUp",
        "getBriefing",
        "listActiveCases",
        "listLists",
      ] as const)
        await reader(name, { domain, limit: 1 });
      for (const order of ["created", "recent"])
        for (const filter of [
          {},
          { status: "ready" },
          { caseId },
          { status: "ready", assignee: ant.id, ...NARROWED },
        ])
          await reader("listTasks", { domain, order, ...filter });
      await reader("listCases", { domain, ...NARROWED });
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
