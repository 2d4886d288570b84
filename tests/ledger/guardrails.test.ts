import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tryLock } from "@/db/lock";
import { DAY, HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { filesIn } from "@/lib/runtime/files";
import { guardOffline } from "@/lib/runtime/guard/guard-offline";
import { type Desk, openDesk, refusal, refusedAs } from "../support/desk";
import { hermesBoard } from "../support/hermes";
import { linearStandIn } from "../support/linear";
import { deskWithHermes, guarded, KEY_IN_TEXT, rulesOf } from "../support/oversight";
import { ready, REPORT, review, work } from "../support/work";

const inCatchUp = async ({ owner }: Desk) =>
  (await owner("getCatchUp")).groups
    .flatMap(({ items }: any) => items)
    .flatMap(({ rule, title }: any) => (rule ? title : []));

describe("a finding", () => {
  test("is one record through being seen again, acknowledged, unknowable, resolved and back", async () => {
    const { desk, owner, board, run, inMinutes } = await deskWithHermes();
    const id = run({ title: "Polish", last_heartbeat_at: inMinutes(-30), started_at: inMinutes(-40) });
    const [first] = await guarded(desk);
    expect(first).toMatchObject({
      rule: "stale_heartbeat",
      source: "hermes",
      subject: id,
      state: "detected",
    });
    expect([await guarded(desk), await inCatchUp(desk)]).toEqual([[first], ["Gone quiet: Polish"]]);

    await owner("acknowledgeFindings", { ids: [first.id] });
    expect([await guarded(desk), await inCatchUp(desk)]).toMatchObject([
      [{ id: first.id, state: "acknowledged" }],
      [],
    ]);

    board.sqlite.exec("alter table tasks rename to away");
    expect(await guarded(desk)).toMatchObject([
      { rule: "source_unavailable" },
      { id: first.id, state: "stale" },
    ]);
    board.sqlite.exec("alter table away rename to tasks");
    expect(await guarded(desk)).toMatchObject([{ id: first.id, state: "acknowledged" }]);

    board.changeTask(id, { last_heartbeat_at: inMinutes(0) });
    expect(await guarded(desk)).toEqual([]);
    expect(rulesOf(await guarded(desk, { state: "resolved" }))).toEqual([
      "source_unavailable hermes",
      `stale_heartbeat ${id}`,
    ]);
    desk.pass(21 * MINUTE);
    expect(await guarded(desk)).toMatchObject([{ id: first.id, state: "detected", createdAt: desk.now() }]);
  });

  test("stays archived while its cause lasts, and only a person in the browser can put it away", async () => {
    const { desk, owner, board } = await deskWithHermes();
    const id = board.addTask({ status: "ready" });
    const ids = [(await guarded(desk))[0].id];
    expect(await refusedAs(desk.key("archiveFindings", { ids }))).toBe("human_required");
    await owner("archiveFindings", { ids });
    expect(await guarded(desk)).toEqual([]);
    board.changeTask(id, { assignee: "ada" });
    await guarded(desk);
    board.changeTask(id, { assignee: null });
    expect(await guarded(desk)).toMatchObject([{ id: ids[0], state: "detected" }]);
  });
});

describe("Docket's own ledger", () => {
  test("has no finding while work goes well, and a run changes no card and no history", async () => {
    const desk = await openDesk();
    const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee", "reviewer")];
    await review(bee, await work(ant, await ready(desk.owner)));
    await ant("claimTask", { id: await ready(desk.owner, { assignee: ant.id, tags: ["agent:ant"] }) });
    await ready(desk.owner);
    const state = async () => [await desk.owner("listEvents"), await desk.owner("listTasks")];
    const before = await state();
    expect([await guarded(desk), await state()]).toEqual([[], before]);
  });

  test("is judged by the same detectors", async () => {
    const desk = await openDesk({ notes: { "Plan.md": "Oak" } });
    const { owner } = desk;
    const [ant, gone] = [await desk.agent("Ant"), await desk.agent("Gone")];
    await ant("claimTask", { id: await ready(owner, { planRequired: true, tags: ["agent:bee"] }) });
    await ready(owner, { planRequired: true, tags: ["agent:ant", "agent:bee"] });
    await ready(owner, { assignee: gone.id });
    await owner("retireParticipant", { id: gone.id });
    const { id } = await ant("claimTask", { id: await ready(owner) });
    await ant("releaseClaim", { id, reason: "Tired" });
    await owner("createCase", { title: "Kitchen", lane: "doing", noteRefs: [{ path: "Plan.md" }] });
    await desk.settle();
    rmSync(path.join(desk.vault, "Plan.md"));
    await desk.settle();

    desk.pass(20 * MINUTE);
    const lasting = [
      "broken_note_ref C-1",
      "missing_assignee T-3",
      "multiple_assignees T-2",
      "ready_without_plan T-2",
    ];
    expect(rulesOf(await guarded(desk))).toEqual(
      [...lasting, "assignee_mismatch T-1", "blocked_without_plan T-1", "stale_heartbeat T-1"].sort(),
    );
    desk.pass(14 * DAY);
    expect(rulesOf(await guarded(desk))).toEqual(
      [
        ...lasting,
        "backup_overdue backups",
        "ready_without_plan T-1",
        "stalled_case C-1",
        "unclaimed_handoff T-4",
      ].sort(),
    );
  });

  test("shows a thread that is in two open cases", async () => {
    const desk = await openDesk();
    const file = (n: number) =>
      desk.owner("fileItem", {
        item: {
          channel: "mail",
          externalId: `<${n}@example.org>`,
          threadId: "<1@example.org>",
          from: "Ida Berg <ida@example.org>",
          title: "Hedges",
          text: "Could you please send me the quote by Friday?",
        },
      });
    await file(1);
    const second = await file(2);
    expect(await guarded(desk)).toEqual([]);
    await desk.owner("correctMessage", {
      id: second.id,
      caseId: (await desk.owner("createCase", { title: "Other" })).id,
    });
    expect(rulesOf(await guarded(desk))).toEqual(["duplicate_thread C-1, C-2"]);
  });

  test("holds each role to a contract, and reports one that keeps trying", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const ant = await desk.agent("Ant");
    for (const role of ["reviewer", "operator", "observer"]) await desk.agent(role, role);
    expect((await owner("listContracts")).items.map(({ granted }: any) => granted.join(" "))).toEqual([
      "read comment work edit notes",
      "read comment review approve",
      "read comment edit notes file",
      "read",
    ]);
    await owner("setContract", { id: ant.id, contract: { prohibited: ["notes"] } });
    expect(await guarded(desk)).toMatchObject([
      { rule: "contract_drift", subject: "Ant", facts: { beyond: ["notes"] } },
    ]);
    await owner("setContract", { id: ant.id, contract: null });
    expect(await guarded(desk)).toEqual([]);
    for (let tries = 0; tries < 5; tries++) await refusal(ant("addAgent", { name: "Me", role: "operator" }));
    expect(await guarded(desk)).toMatchObject([{ facts: { refusals: 5, tried: ["addAgent"] } }]);
    expect(
      await refusedAs(
        owner("setContract", { id: ant.id, contract: { allowed: ["read"], prohibited: ["read"] } }),
      ),
    ).toBe("invalid_input");
  });
});

describe("outside boards", () => {
  test("show their running work, and a lease that Docket holds too is pointed out", async () => {
    const { desk, owner, run } = await deskWithHermes();
    expect((await owner("listSources")).items).toMatchObject([{ source: "hermes", state: "unread" }]);
    const id = run({ title: "ENG-7 Polish" });
    await (
      await desk.agent("Ant")
    )("claimTask", { id: await ready(owner, { summary: "See ENG-7." }) });
    expect(await guarded(desk)).toMatchObject([
      { rule: "duplicate_lease", subject: "ENG-7", cards: [{ ref: "T-1" }] },
    ]);
    expect((await owner("listSources")).items).toMatchObject([
      {
        state: "fresh",
        takenAt: desk.now(),
        counts: { running: 1 },
        running: [{ id, holder: "ada", health: "healthy" }],
      },
    ]);
    desk.pass(31 * MINUTE);
    expect((await owner("listSources")).items).toMatchObject([{ state: "old" }]);
  });

  test("that have gone keep their last snapshot, named boards too, and are never empty", async () => {
    const { desk, owner, board, run } = await deskWithHermes();
    const folder = path.dirname(board.file);
    hermesBoard(path.join(folder, "kanban", "boards", "ops", "kanban.db")).close();
    run();
    await guarded(desk);
    const takenAt = desk.now();
    desk.pass(MINUTE);
    renameSync(folder, `${folder}-moved`);
    expect(rulesOf(await guarded(desk))).toEqual([
      "source_unavailable hermes",
      "source_unavailable hermes:ops",
    ]);
    expect((await owner("listSources")).items).toMatchObject([
      {
        state: "unavailable",
        takenAt,
        problem: expect.stringContaining("missing"),
        running: [{ holder: "ada" }],
      },
      { state: "unavailable" },
    ]);
    await owner("updateSettings", { hermes: null });
    expect([await guarded(desk), (await owner("listSources")).items]).toEqual([[], []]);
  });

  test("Linear is read through every page, then for its changes, and any fault makes it unavailable", async () => {
    const desk = await openDesk();
    const linear = await linearStandIn({ pageSize: 2 });
    onTestFinished(linear.close);
    const keyFile = path.join(desk.folder, "key");
    writeFileSync(keyFile, `${linear.key}\n`);
    await desk.owner("updateSettings", { linear: { team: "eng", endpoint: linear.endpoint, keyFile } });
    for (let n = 0; n < 5; n++)
      linear.addIssue({
        state: { name: "Todo", type: "unstarted" },
        labels: n === 0 ? ["agent:a", "agent:b"] : ["agent:a"],
      });
    expect(rulesOf(await guarded(desk))).toEqual(["multiple_assignees ENG-1"]);
    linear.changeIssue("ENG-2", { labels: [] });
    const both = ["missing_assignee ENG-2", "multiple_assignees ENG-1"];
    expect(rulesOf(await guarded(desk))).toEqual(both);

    const isUnavailable = async (words: string) => {
      expect((await guarded(desk)).map(({ state }) => state).sort()).toEqual(["detected", "stale", "stale"]);
      expect((await desk.owner("listSources")).items).toMatchObject([
        { state: "unavailable", problem: expect.stringContaining(words), counts: { ready: 5 } },
      ]);
    };
    linear.changeIssue("ENG-1", { labels: ["agent:a"] });
    linear.next("answer", "errors");
    await isUnavailable("answered with an error");
    writeFileSync(keyFile, "wrong");
    await isUnavailable("did not accept the key");
    rmSync(keyFile);
    await isUnavailable("cannot be read");
    writeFileSync(keyFile, linear.key);
    expect(rulesOf(await guarded(desk))).toEqual([both[0]]);

    linear.removeIssue("ENG-2");
    desk.pass(DAY);
    expect(await guarded(desk)).toEqual([]);
  });
});

describe("a binding", () => {
  test("says who owns each field, reports a difference, and outlives its issue", async () => {
    const { desk, owner, board } = await deskWithHermes();
    const externalId = board.addTask({ title: "Theirs" });
    const { id } = await owner("createTask", { title: "Ours" });
    await owner("bindTask", { id, source: "hermes", externalId, owners: { title: "outside" } });
    expect(await guarded(desk)).toMatchObject([{ rule: "binding_drift", facts: { fields: ["title"] } }]);
    expect(await owner("getTask", { id })).toMatchObject({ title: "Ours", binding: { differs: ["title"] } });

    expect((await refusal(owner("updateTask", { id, title: "Other" }))).detail).toContain("owns its title");
    await owner("updateTask", { id, title: "Theirs", summary: "Ours to write" });
    expect(await guarded(desk)).toEqual([]);

    board.removeTask(externalId);
    expect(rulesOf(await guarded(desk))).toEqual(["missing_outside T-1"]);
    expect(await owner("getTask", { id })).toMatchObject({
      status: "ready",
      binding: { counterpart: { missing: true, values: { title: "Theirs" } } },
    });
    await owner("unbindTask", { id });
    expect(await guarded(desk)).toEqual([]);
    expect(
      (await refusal(owner("bindTask", { id, source: "linear", externalId: "ENG-1" }))).detail,
    ).toContain("does not read Linear");
  });
});

describe("what is hidden", () => {
  test("stays out of other people's findings, and out of reports and snapshots", async () => {
    const { desk, owner, board, run } = await deskWithHermes();
    for (const sensitivity of SENSITIVITIES)
      await ready(owner, {
        title: `Marker ${sensitivity}`,
        sensitivity,
        tags: ["agent:a", `agent:${sensitivity}`],
      });
    board.addComment(run({ title: `Use ${KEY_IN_TEXT}`, body: "Marker body" }), "Marker comment");
    const watcher = await desk.agent("Watcher", "observer");
    expect(await guarded(desk)).toHaveLength(4);
    const seen = await watcher("listFindings");
    expect([seen.total, rulesOf(seen.items)]).toEqual([
      2,
      ["multiple_assignees T-1", "multiple_assignees T-2"],
    ]);
    expect(await watcher("getSettings")).toMatchObject({ hermes: null });

    await owner("runGuard", { job: "audit" });
    const written = [desk.home.reports, desk.home.snapshots]
      .flatMap(filesIn)
      .map((file) => readFileSync(file, "utf8"))
      .join();
    expect(written).not.toMatch(/Marker|ghp_|T-[34]\b|a and private/);
    expect(
      JSON.parse(readFileSync(path.join(desk.home.reports, "audit", "latest.json"), "utf8")),
    ).toMatchObject({
      withheld: 1,
      findings: [{ subject: "T-1", detail: expect.any(String) }, { subject: "T-2" }],
    });
  });

  test("an erased text leaves the findings, reports and snapshots", async () => {
    const { desk, owner, board } = await deskWithHermes();
    board.addTask({ status: "ready", title: "The code is swordfish_42" });
    await owner("runGuard", { job: "audit" });
    await owner("eraseText", { text: "swordfish_42" });
    expect(filesIn(desk.home.folder).filter((file) => readFileSync(file).includes("swordfish"))).toEqual([]);
  });
});

describe("a job", () => {
  test("keeps fifty reports, and waits for another only so long", async () => {
    const { desk } = await deskWithHermes();
    const audit = (more = {}) =>
      guardOffline(desk.home, { job: "audit", clock: () => (desk.pass(1), desk.now()), ...more });
    for (let runs = 0; runs < 52; runs++) await audit();
    expect(readdirSync(path.join(desk.home.reports, "audit"))).toHaveLength(2 * 51);
    const unlock = tryLock(desk.home.guardLock)!;
    expect(await refusedAs(audit({ waitMs: 0 }))).toBe("busy");
    unlock();
  });
});

test("the metrics count each week's work", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  const first = await ready(owner);
  const claim = await ant("claimTask", { id: first });
  await refusal(bee("claimTask", { id: first }));
  await ant("reportModelCall", { id: claim.id, provider: "p", modelUsed: "m", costUsd: 0.5 });
  const submission = await ant("submit", { id: claim.id, ...REPORT });
  const [second, ungated] = [
    await ready(owner),
    await ready(owner, { reviewGate: "none", executionMode: "agent_execute_low_risk" }),
  ];
  const weak = await work(bee, second);
  await work(bee, ungated);
  await work(bee, await ready(owner), {
    evidence: [],
    clauses: [{ met: false, evidence: [] }],
    outcome: "incomplete",
  });
  desk.pass(HOUR);
  await review(owner, submission);
  desk.pass(2 * HOUR);
  await review(owner, weak, "request_changes");

  desk.pass(7 * DAY);
  await bee("claimTask", { id: second, leaseSeconds: 1 });
  desk.pass(2);
  await review(owner, await work(bee, second));
  expect(await owner("getMetrics", { weeks: 3 })).toMatchObject({
    weeks: [
      {
        week: "2027-W08",
        accepted: 0,
        reviewWaitSeconds: null,
        evidenceShare: null,
        costPerAcceptedUsd: null,
      },
      {
        week: "2027-W09",
        accepted: 2,
        reviewWaitSeconds: 2 * HOUR,
        evidenceShare: 3 / 4,
        claimConflicts: 1,
        expiredLeases: 0,
        costPerAcceptedUsd: 0.25,
      },
      { week: "2027-W10", accepted: 1, evidenceShare: 1, claimConflicts: 0, expiredLeases: 1 },
    ],
    firstTime: [
      { agent: { name: "Ant" }, reviewed: 1, approved: 1 },
      { agent: { name: "Bee" }, reviewed: 1, approved: 0 },
    ],
  });
});
