import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { listHermesBoards, readHermesBoard } from "@/lib/integrations/hermes";
import { snapshotFolder, writeFiles } from "../support/folders";
import { openTestHermesBoard, holdBoardLocked, holdBoardOpen, startBoardWriter } from "../support/hermes";
import { closing, refusalOf, scratch, setEnv } from "./samples";

const at = (clock: string) => new Date(`2027-03-01T${clock}:00Z`);
const iso = (clock: string) => at(clock).toISOString();
const read = (file: string) => unwrapOrThrow(readHermesBoard(file));

function newBoard() {
  const folder = scratch();
  const board = closing(openTestHermesBoard(path.join(folder, "kanban.db")));
  return { ...board, folder, records: () => read(board.file).records };
}

function database(sql: string): string {
  const file = path.join(scratch(), "kanban.db");
  new Sqlite(file).exec(sql).close();
  return file;
}

describe("cards", () => {
  test("a card comes whole, with its comments oldest first and its prerequisites", () => {
    const board = newBoard();
    const first = board.addTask();
    const id = board.addTask({
      title: "Ship ENG-7 🙂",
      body: "Two\nlines",
      assignee: "coder",
      status: "done",
      priority: 5,
      created_at: at("08:00"),
      completed_at: at("11:00"),
    });
    board.link(first, id);
    board.addComment(id, "Later", { author: "coder", created_at: at("10:00") });
    board.addComment(id, "Earlier", { author: "ada", created_at: iso("09:00") });
    board.addComment("t_gone", "Its card was deleted");
    board.addRun(id, { ended_at: at("11:00") });
    board.addRun(id, { ended_at: at("09:30") });

    expect(read(board.file)).toEqual({
      skipped: [],
      records: [
        expect.objectContaining({ id: first, body: "", assignee: null, comments: [], dependsOn: [] }),
        {
          id,
          title: "Ship ENG-7 🙂",
          body: "Two\nlines",
          status: "done",
          stage: "done",
          assignee: "coder",
          labels: [],
          priority: "P1",
          dueOn: null,
          url: null,
          blockKind: null,
          createdAt: iso("08:00"),
          completedAt: iso("11:00"),
          lastRunEndedAt: iso("11:00"),
          comments: [
            { author: "ada", body: "Earlier", at: iso("09:00") },
            { author: "coder", body: "Later", at: iso("10:00") },
          ],
          dependsOn: [first],
          holds: [],
        },
      ],
    });
  });

  test("every status has a stage, and only a blocked card keeps its reason", () => {
    const board = newBoard();
    for (const status of "triage todo scheduled ready running blocked review done archived".split(" "))
      board.addTask({ status, block_kind: "needs_input" });
    const records = board.records();
    expect(records.map(({ stage }) => stage).join(" ")).toBe(
      "backlog backlog backlog ready running blocked review done done",
    );
    expect(records.filter((one) => one.blockKind)).toMatchObject([
      { status: "blocked", blockKind: "needs_input" },
    ]);
  });

  test("a higher number is a higher priority", () => {
    const board = newBoard();
    for (const priority of [10, 0, -1, null, "high"]) board.addTask({ priority });
    expect(board.records().map(({ priority }) => priority)).toEqual(["P1", "P2", "P3", null, null]);
  });

  test("times are read in each form that boards hold, and without a zone are UTC", () => {
    setEnv("TZ", "America/Chicago");
    const board = newBoard();
    const forms = [
      at("09:30"),
      at("09:30").getTime(),
      "2027-03-01T09:30:00Z",
      "2027-03-01T09:30:00.000000+00:00",
      "2027-03-01 09:30:00",
      "2027-03-01T09:30",
      "2027-03-01T15:00:00+05:30",
      "2027-03-01 03:30:00 -0600",
    ];
    for (const created_at of forms) board.addTask({ created_at });
    expect(board.records().map(({ createdAt }) => createdAt)).toEqual(forms.map(() => iso("09:30")));
  });

  test("a bad row is named and skipped, and the rest is read", () => {
    const board = newBoard();
    board.addTask({ id: "t_status", status: "constructor" });
    board.addTask({ id: "t_words", created_at: "last Tuesday" });
    board.addTask({ id: "t_day", completed_at: "2027-02-30T00:00:00Z" });
    board.addTask({ id: "t_far", created_at: 9e17 });
    board.addTask({ id: null });
    const good = board.addTask();
    board.addRun(good, { claim_expires: "soon" });
    board.addComment(good, "Lost", { created_at: "noon" });
    board.addComment(good, "Kept");

    const { records, skipped } = read(board.file);
    expect(records).toMatchObject([{ id: good, comments: [{ body: "Kept" }], holds: [] }]);
    expect(skipped.map(({ row, reason }) => `${row}: ${reason}`)).toEqual([
      `t_status: Its status is not one of Hermes': "constructor".`,
      't_words: Its created_at is not a time: "last Tuesday".',
      't_day: Its completed_at is not a time: "2027-02-30T00:00:00Z".',
      't_far: Its created_at is not a time: "900000000000000000".',
      "tasks row: It has no id.",
      'task_runs 1: Its claim_expires is not a time: "soon".',
      'task_comments 1: Its created_at is not a time: "noon".',
    ]);
  });

  test("three columns of one table are enough, in any case and among others", () => {
    const file = database(`create table Tasks (ID, Title, Status, mood);
      insert into tasks values (7, 'Bare', 'Ready', 'calm'), (7, 'Again', 'ready', null)`);
    expect(read(file)).toMatchObject({
      records: [{ id: "7", title: "Bare", stage: "ready", priority: null, createdAt: null }],
      skipped: [{ row: "7", reason: "Another card has the same id." }],
    });
  });
});

describe("holds", () => {
  const running = { status: "running", assignee: "coder", claim_lock: "mac:1", started_at: at("08:00") };
  const run = { profile: "coder", claim_lock: "mac:1", started_at: at("09:00"), claim_expires: at("09:15") };

  test("a card and its current run are one hold, with the later of their times", () => {
    const board = newBoard();
    const id = board.addTask({ ...running, claim_expires: at("09:30"), last_heartbeat_at: at("09:05") });
    board.changeTask(id, { current_run_id: board.addRun(id, { ...run, last_heartbeat_at: at("09:10") }) });
    expect(board.records()[0]!.holds).toEqual([
      { holder: "coder", since: iso("09:00"), until: iso("09:30"), heartbeatAt: iso("09:10") },
    ]);
  });

  test("the heartbeat of an earlier attempt does not count for a new one", () => {
    const board = newBoard();
    board.addRun(board.addTask({ ...running, last_heartbeat_at: at("08:10") }), run);
    expect(board.records()[0]!.holds).toMatchObject([{ since: iso("09:00"), heartbeatAt: null }]);
  });

  test("two unended runs are two holds, and only the current one is renewed by the card", () => {
    const board = newBoard();
    const id = board.addTask({ ...running, claim_expires: at("10:00") });
    board.changeTask(id, { current_run_id: board.addRun(id, run) });
    board.addRun(id, { ...run, profile: "writer" });
    expect(board.records()[0]!.holds).toMatchObject([
      { holder: "coder", until: iso("10:00") },
      { holder: "writer", until: iso("09:15") },
    ]);
  });

  test("a run that was never ended does not hide the card's own claim", () => {
    const board = newBoard();
    const id = board.addTask({ ...running, claim_expires: at("10:00") });
    board.addRun(id, { ...run, profile: "writer", claim_lock: "mac:2" });
    expect(board.records()[0]!.holds).toMatchObject([
      { holder: "writer", until: iso("09:15") },
      { holder: "coder", until: iso("10:00") },
    ]);
  });

  test("an unended run holds a card that is not running, unless it is done", () => {
    const board = newBoard();
    for (const status of ["ready", "done"]) board.addRun(board.addTask({ status }), run);
    expect(board.records().map(({ holds }) => holds.length)).toEqual([1, 0]);
  });

  test("on a board from before runs and heartbeats, the card's claim is the hold", () => {
    const board = newBoard();
    board.sqlite.exec("drop table task_runs");
    for (const column of ["last_heartbeat_at", "current_run_id", "block_kind"])
      board.sqlite.exec(`alter table tasks drop column ${column}`);
    board.addTask({ ...running, claim_expires: at("08:15") });
    expect(board.records()[0]!.holds).toEqual([
      { holder: "coder", since: iso("08:00"), until: iso("08:15"), heartbeatAt: null },
    ]);
  });
});

describe("the file", () => {
  /** Every SQLite reader notes its place in the -shm file, which holds none of the board. */
  const contentsOf = (folder: string) => ({
    ...snapshotFolder(folder),
    "kanban.db-shm": null,
    names: readdirSync(folder),
  });

  test("each reading of a board that another process is writing is of one moment, and never stops the writer", async () => {
    const board = newBoard();
    board.sqlite.transaction(() => Array.from({ length: 200 }, () => board.addTask()))();
    board.close();
    const writer = await startBoardWriter(board.file);
    onTestFinished(writer.kill);

    const seen = new Set<string>();
    while (seen.size < 30) {
      const busy = board.records().find(({ id }) => id === "t_busy")!;
      expect(busy.comments).toHaveLength(Number(busy.title));
      seen.add(busy.title);
      await sleep(1);
    }
    expect(await writer.stop()).toBe(0);
    expect(readdirSync(board.folder)).toEqual(["kanban.db"]);
  });

  test.each(["is in the middle of a write", "was killed"])(
    "when Hermes %s, what it committed to the log is read, and the board and its log are unchanged",
    async (when) => {
      const board = newBoard();
      board.close();
      const writer = await holdBoardOpen(board.file);
      onTestFinished(writer.kill);
      if (when === "was killed") await writer.kill();
      const before = contentsOf(board.folder);
      expect(readFileSync(board.file).includes("t_busy")).toBe(false);

      expect(board.records()).toMatchObject([{ id: "t_busy", title: "1" }]);
      expect(contentsOf(board.folder)).toEqual(before);
    },
  );

  test("a closed board is unchanged and gets no file beside it, even through a link", () => {
    const board = newBoard();
    const id = board.addTask();
    board.close();
    const link = path.join(board.folder, "link.db");
    symlinkSync(board.file, link);
    const before = snapshotFolder(board.folder);
    for (const file of [board.file, link]) expect(read(file).records).toMatchObject([{ id }]);
    expect(snapshotFolder(board.folder)).toEqual(before);
  });

  test("a locked board is refused, and read once it is free", async () => {
    const board = newBoard();
    board.close();
    const writer = await holdBoardLocked(board.file);
    onTestFinished(writer.kill);
    const before = contentsOf(board.folder);
    expect(refusalOf(readHermesBoard(board.file))).toMatchObject({
      code: "job_failed",
      detail: `${board.file} is locked by another program.`,
    });
    expect(contentsOf(board.folder)).toEqual(before);
    await writer.stop();
    expect(board.records()).toHaveLength(1);
  });

  test("a missing board is refused, and not made", () => {
    const folder = scratch();
    for (const file of [path.join(folder, "kanban.db"), path.join(folder, "no", "kanban.db"), folder])
      expect(refusalOf(readHermesBoard(file)).code).toBe("not_found");
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    ["", 'it has no table "tasks"'],
    ["create table cards (id, title, status)", 'it has no table "tasks"'],
    ["create table tasks (id, title, state)", '"tasks" has no column "status"'],
    [
      "create table tasks (id, title, status); create table task_runs (task_id)",
      '"task_runs" has no column "ended_at"',
    ],
  ])("an unknown schema is refused, and does not look empty: %j", (sql, cause) => {
    expect(refusalOf(readHermesBoard(database(sql))).detail).toBe(
      `The board has an unknown schema: ${cause}.`,
    );
  });

  test("what is not a database, or is half of one, is refused and left as it is", () => {
    const board = newBoard();
    board.addTask({ body: "x".repeat(100_000) });
    board.close();
    const whole = readFileSync(board.file);
    for (const [bytes, said] of [
      ["A note, and not a board.\n".repeat(50), "is not a database"],
      [whole.subarray(0, whole.length / 2), "is damaged"],
    ] as const) {
      writeFileSync(board.file, bytes);
      const before = snapshotFolder(board.folder);
      expect(refusalOf(readHermesBoard(board.file)).detail).toBe(`${board.file} ${said}.`);
      expect(snapshotFolder(board.folder)).toEqual(before);
    }
  });
});

describe("finding boards", () => {
  test("a home gives its main board and the named ones, without the archived", () => {
    const boards = ["web", "api-2", "_archived", "_archived/old"].map(
      (slug) => `kanban/boards/${slug}/kanban.db`,
    );
    const names = ["kanban.db", "kanban/boards/default/board.json", "kanban/boards/stray", ...boards];
    const user = scratch();
    const home = writeFiles(path.join(user, ".hermes"), Object.fromEntries(names.map((name) => [name, ""])));
    setEnv("HOME", user);
    expect(listHermesBoards("~/.hermes")).toEqual([
      { slug: null, file: path.join(home, "kanban.db") },
      { slug: "api-2", file: path.join(home, "kanban/boards/api-2/kanban.db") },
      { slug: "web", file: path.join(home, "kanban/boards/web/kanban.db") },
    ]);
  });

  test("a file, or a path with no board, gives itself", () => {
    const { file, folder } = newBoard();
    for (const typed of [file, path.join(folder, "nowhere")])
      expect(listHermesBoards(typed)).toEqual([{ slug: null, file: typed }]);
  });
});
