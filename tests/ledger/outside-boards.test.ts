import { renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal } from "../support/test-app";
import { openTestHermesBoard } from "../support/hermes";
import { startFakeLinear } from "../support/linear";
import { openAppWithHermes, runGuardrailsForFindings, findingRulesAndSubjects } from "../support/guardrails";
import { createReadyTask } from "../support/work";

describe("outside boards", () => {
  test("show their running work, and a lease that Docket holds too is pointed out", async () => {
    const { app, owner, run } = await openAppWithHermes();
    expect((await owner("listSources")).items).toMatchObject([{ source: "hermes", state: "unread" }]);
    const id = run({ title: "ENG-7 Polish" });
    await (
      await app.agent("Ant")
    )("claimTask", { id: await createReadyTask(owner, { summary: "See ENG-7." }) });
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { rule: "duplicate_lease", subject: "ENG-7", cards: [{ ref: "T-1" }] },
    ]);
    expect((await owner("listSources")).items).toMatchObject([
      {
        state: "fresh",
        takenAt: app.now(),
        counts: { running: 1 },
        running: [{ id, holder: "ada", health: "healthy" }],
      },
    ]);
    app.advanceClock(31 * MINUTE_SECONDS);
    expect((await owner("listSources")).items).toMatchObject([{ state: "old" }]);
  });

  test("that have gone keep their last snapshot, named boards too, and are never empty", async () => {
    const { app, owner, board, run } = await openAppWithHermes();
    const folder = path.dirname(board.file);
    openTestHermesBoard(path.join(folder, "kanban", "boards", "ops", "kanban.db")).close();
    run();
    await runGuardrailsForFindings(app);
    const takenAt = app.now();
    app.advanceClock(MINUTE_SECONDS);
    renameSync(folder, `${folder}-moved`);
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual([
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
    expect([await runGuardrailsForFindings(app), (await owner("listSources")).items]).toEqual([[], []]);
  });

  test("Linear is read through every page, then for its changes, and any fault makes it unavailable", async () => {
    const app = await openTestApp();
    const linear = await startFakeLinear({ pageSize: 2 });
    onTestFinished(linear.close);
    const keyFile = path.join(app.folder, "key");
    writeFileSync(keyFile, `${linear.key}\n`);
    await app.owner("updateSettings", { linear: { team: "eng", endpoint: linear.endpoint, keyFile } });
    for (let n = 0; n < 5; n++)
      linear.addIssue({
        state: { name: "Todo", type: "unstarted" },
        labels: n === 0 ? ["agent:a", "agent:b"] : ["agent:a"],
      });
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual([
      "multiple_assignees ENG-1",
    ]);
    linear.changeIssue("ENG-2", { labels: [] });
    const both = ["missing_assignee ENG-2", "multiple_assignees ENG-1"];
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual(both);

    const isUnavailable = async (words: string) => {
      expect((await runGuardrailsForFindings(app)).map(({ state }) => state).sort()).toEqual([
        "detected",
        "stale",
        "stale",
      ]);
      expect((await app.owner("listSources")).items).toMatchObject([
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
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual([both[0]]);

    // A full read that was dated by a fast clock does not put off the next one.
    app.advanceClock(20 * DAY_SECONDS);
    await runGuardrailsForFindings(app);
    app.advanceClock(-20 * DAY_SECONDS);

    linear.removeIssue("ENG-2");
    app.advanceClock(DAY_SECONDS);
    expect(await runGuardrailsForFindings(app)).toEqual([]);
  });
});

describe("a binding", () => {
  test("says who owns each field, reports a difference, and outlives its issue", async () => {
    const { app, owner, board } = await openAppWithHermes();
    const externalId = board.addTask({ title: "Theirs" });
    const { id } = await owner("createTask", { title: "Ours" });
    await owner("bindTask", { id, source: "hermes", externalId, owners: { title: "outside" } });
    expect(await runGuardrailsForFindings(app)).toMatchObject([
      { rule: "binding_drift", facts: { fields: ["title"] } },
    ]);
    expect(await owner("getTask", { id })).toMatchObject({ title: "Ours", binding: { differs: ["title"] } });

    expect((await expectRefusal(owner("updateTask", { id, title: "Other" }))).detail).toContain(
      "owns its title",
    );
    await owner("updateTask", { id, title: "Theirs", summary: "Ours to write" });
    expect(await runGuardrailsForFindings(app)).toEqual([]);

    board.removeTask(externalId);
    expect(findingRulesAndSubjects(await runGuardrailsForFindings(app))).toEqual(["missing_outside T-1"]);
    expect(await owner("getTask", { id })).toMatchObject({
      status: "ready",
      binding: { counterpart: { missing: true, values: { title: "Theirs" } } },
    });
    await owner("unbindTask", { id });
    expect(await runGuardrailsForFindings(app)).toEqual([]);
    expect(
      (await expectRefusal(owner("bindTask", { id, source: "linear", externalId: "ENG-1" }))).detail,
    ).toContain("does not read Linear");
  });
});
