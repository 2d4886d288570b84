import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { tryLock } from "@/db/lock";
import { DAY, MINUTE } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { filesIn } from "@/lib/runtime/files";
import { guardOffline } from "@/lib/runtime/guard/guard-offline";
import { type Desk, openDesk, refusal, refusedAs } from "../support/desk";
import { deskWithHermes, guarded, KEY_IN_TEXT, rulesOf } from "../support/oversight";
import { ready, review, work } from "../support/work";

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
