import { renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY, MINUTE } from "@/lib/domain/agenda/time";
import { openDesk, refusal } from "../support/desk";
import { hermesBoard } from "../support/hermes";
import { linearStandIn } from "../support/linear";
import { deskWithHermes, guarded, rulesOf } from "../support/oversight";
import { ready } from "../support/work";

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
