import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { tryLockFile } from "@/db/lock";
import { DAY_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { listFilesRecursively } from "@/lib/runtime/files";
import { runGuardrailJob } from "@/lib/runtime/guardrails/run-job";
import { type TestApp, openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import {
  openAppWithHermes,
  runGuardrailsForFindings,
  FAKE_GITHUB_TOKEN,
  findingRulesAndSubjects,
} from "../support/guardrails";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

const inCatchUp = async ({ owner }: TestApp) =>
  (await owner("getCatchUp")).groups
    .flatMap(({ items }: any) => items)
    .flatMap(({ rule, title }: any) => (rule ? title : []));

describe("a finding", () => {
  test("is one record through being seen again, acknowledged, unknowable, resolved and back", async () => {
    const { app, owner, board, run, inMinutes } = await openAppWithHermes();
    const id = run({ title: "Polish", last_heartbeat_at: inMinutes(-30), started_at: inMinutes(-40) });
    const [first] = await runGuardrailsForFindings(app);
    expect(first).toMatchObject({
      rule: "stale_heartbeat",
      source: "hermes",
      subject: id,
      state: "detected",
    });
    expect([await runGuardrailsForFindings(app), await inCatchUp(app)]).toEqual([
      [first],
      ["Gone quiet: Polish"],
    ]);

    await owner("acknowledgeFindings", { ids: [first.id] });
    expect([await runGuardrailsForFindings(app), await inCatchUp(app)]).toMatchObject([
      [{ id: first.id, state: "acknowledged" }],
      [],
    ]);

    board.sqlite.exec("alter table tasks rename to away");
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { rule: "source_unavailable" },
      { id: first.id, state: "stale" },
    ]);
    board.sqlite.exec("alter table away rename to tasks");
    expect(await runGuardrailsForFindings(app)).toMatchObject([{ id: first.id, state: "acknowledged" }]);

    board.changeTask(id, { last_heartbeat_at: inMinutes(0) });
    expect(await runGuardrailsForFindings(app)).toEqual([]);
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app, { state: "resolved" }))).toEqual([
      "source_unavailable hermes",
      `stale_heartbeat ${id}`,
    ]);
    app.advanceClock(21 * MINUTE_SECONDS);
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { id: first.id, state: "detected", createdAt: app.now() },
    ]);
  });

  test("stays archived while its cause lasts, and only a person in the browser can put it away", async () => {
    const { app, owner, board } = await openAppWithHermes();
    const id = board.addTask({ status: "ready" });
    const ids = [(await runGuardrailsForFindings(app))[0].id];
    expect(await getRefusalCode(app.key("archiveFindings", { ids }))).toBe("human_required");
    await owner("archiveFindings", { ids });
    expect(await runGuardrailsForFindings(app)).toEqual([]);
    board.changeTask(id, { assignee: "ada" });
    await runGuardrailsForFindings(app);
    board.changeTask(id, { assignee: null });
    expect(await runGuardrailsForFindings(app)).toMatchObject([{ id: ids[0], state: "detected" }]);
  });
});

describe("Docket's own ledger", () => {
  test("has no finding while work goes well, and a run changes no card and no history", async () => {
    const app = await openTestApp();
    const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee", "reviewer")];
    await postReview(bee, await claimAndSubmit(ant, await createReadyTask(app.owner)));
    await ant("claimTask", {
      id: await createReadyTask(app.owner, { assignee: ant.id, tags: ["agent:ant"] }),
    });
    await createReadyTask(app.owner);
    const state = async () => [await app.owner("listEvents"), await app.owner("listTasks")];
    const before = await state();
    expect([await runGuardrailsForFindings(app), await state()]).toEqual([[], before]);
  });

  test("is judged by the same detectors", async () => {
    const app = await openTestApp({ notes: { "Plan.md": "Oak" } });
    const { owner } = app;
    const [ant, gone] = [await app.agent("Ant"), await app.agent("Gone")];
    await ant("claimTask", { id: await createReadyTask(owner, { planRequired: true, tags: ["agent:bee"] }) });
    await createReadyTask(owner, { planRequired: true, tags: ["agent:ant", "agent:bee"] });
    await createReadyTask(owner, { assignee: gone.id });
    await owner("retireParticipant", { id: gone.id });
    const { id } = await ant("claimTask", { id: await createReadyTask(owner) });
    await ant("releaseClaim", { id, reason: "Tired" });
    await owner("createCase", { title: "Kitchen", lane: "doing", noteRefs: [{ path: "Plan.md" }] });
    await app.waitForIndex();
    rmSync(path.join(app.vault, "Plan.md"));
    await app.waitForIndex();

    app.advanceClock(20 * MINUTE_SECONDS);
    const lasting = [
      "broken_note_ref C-1",
      "missing_assignee T-3",
      "multiple_assignees T-2",
      "ready_without_plan T-2",
    ];
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual(
      [...lasting, "assignee_mismatch T-1", "blocked_without_plan T-1", "stale_heartbeat T-1"].sort(),
    );
    app.advanceClock(14 * DAY_SECONDS);
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual(
      [
        ...lasting,
        "backup_overdue backups",
        "ready_without_plan T-1",
        "stalled_case C-1",
        "unclaimed_handoff T-1",
        "unclaimed_handoff T-4",
      ].sort(),
    );
  });

  test("shows a thread that is in two open cases", async () => {
    const app = await openTestApp();
    const file = (n: number) =>
      app.owner("fileItem", {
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
    expect(await runGuardrailsForFindings(app)).toEqual([]);
    await app.owner("correctMessage", {
      id: second.id,
      caseId: (await app.owner("createCase", { title: "Other" })).id,
    });
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual([
      "duplicate_thread C-1, C-2",
    ]);
  });

  test("holds each role to a contract, and reports one that keeps trying", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const ant = await app.agent("Ant");
    for (const role of ["reviewer", "operator", "observer"]) await app.agent(role, role);
    expect((await owner("listContracts")).items.map(({ granted }: any) => granted.join(" "))).toEqual([
      "read comment work edit notes",
      "read comment review approve",
      "read comment edit notes file",
      "read",
    ]);
    await owner("setContract", { id: ant.id, contract: { prohibited: ["notes"] } });
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { rule: "contract_drift", subject: "Ant", facts: { beyond: ["notes"] } },
    ]);
    await owner("setContract", { id: ant.id, contract: null });
    expect(await runGuardrailsForFindings(app)).toEqual([]);
    for (let tries = 0; tries < 5; tries++)
      await expectRefusal(ant("addAgent", { name: "Me", role: "operator" }));
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { facts: { refusals: 5, tried: ["addAgent"] } },
    ]);
    expect(
      await getRefusalCode(
        owner("setContract", { id: ant.id, contract: { allowed: ["read"], prohibited: ["read"] } }),
      ),
    ).toBe("invalid_input");
  });
});

describe("what is hidden", () => {
  test("stays out of other people's findings, and out of reports and snapshots", async () => {
    const { app, owner, board, run } = await openAppWithHermes();
    for (const sensitivity of SENSITIVITIES)
      await createReadyTask(owner, {
        title: `Marker ${sensitivity}`,
        sensitivity,
        tags: ["agent:a", `agent:${sensitivity}`],
      });
    board.addComment(run({ title: `Use ${FAKE_GITHUB_TOKEN}`, body: "Marker body" }), "Marker comment");
    const watcher = await app.agent("Watcher", "observer");
    expect(await runGuardrailsForFindings(app)).toHaveLength(4);
    expect(findingRulesAndSubjects((await watcher("listFindings")).items)).toEqual([
      "multiple_assignees T-1",
    ]);
    await owner("updateParticipant", { id: watcher.id, seesPrivate: true });
    const seen = await watcher("listFindings");
    expect([seen.total, findingRulesAndSubjects(seen.items)]).toEqual([
      2,
      ["multiple_assignees T-1", "multiple_assignees T-2"],
    ]);
    expect(await watcher("getSettings")).toMatchObject({ hermes: null });

    await owner("runGuard", { job: "audit" });
    const written = [app.home.reports, app.home.snapshots]
      .flatMap(listFilesRecursively)
      .map((file) => readFileSync(file, "utf8"))
      .join();
    expect(written).not.toMatch(/Marker|ghp_|T-[34]\b|a and private/);
    expect(
      JSON.parse(readFileSync(path.join(app.home.reports, "audit", "latest.json"), "utf8")),
    ).toMatchObject({
      withheld: 1,
      findings: [{ subject: "T-1", detail: expect.any(String) }, { subject: "T-2" }],
    });
  });

  test("an erased text leaves the findings, reports and snapshots", async () => {
    const { app, owner, board } = await openAppWithHermes();
    board.addTask({ status: "ready", title: "The code is swordfish_42" });
    await owner("runGuard", { job: "audit" });
    await owner("eraseText", { text: "swordfish_42" });
    expect(
      listFilesRecursively(app.home.folder).filter((file) => readFileSync(file).includes("swordfish")),
    ).toEqual([]);
  });
});

describe("a job", () => {
  test("keeps fifty reports, and waits for another only so long", async () => {
    const { app } = await openAppWithHermes();
    const audit = (more = {}) =>
      runGuardrailJob(app.home, { job: "audit", clock: () => (app.advanceClock(1), app.now()), ...more });
    for (let runs = 0; runs < 52; runs++) await audit();
    expect(readdirSync(path.join(app.home.reports, "audit"))).toHaveLength(2 * 51);
    const unlock = tryLockFile(app.home.guardLock)!;
    expect(await getRefusalCode(audit({ waitMs: 0 }))).toBe("busy");
    unlock();
  });
});
