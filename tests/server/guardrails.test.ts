import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { tryLockFile } from "@/db/lock";
import { callDocketCli } from "../support/cli";
import { createTempFolder, snapshotFolder, writeFiles } from "../support/folders";
import { openTestHermesBoard, holdBoardLocked } from "../support/hermes";
import { installFakeOsascript } from "../support/osascript";
import { runDocketCli, expectOk, ROOT, startTestServer } from "../support/server";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";

function scratch() {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  return { folder, home: path.join(folder, "home"), board: path.join(folder, "hermes", "kanban.db") };
}

const guard = async (home: string, ...args: string[]) => {
  const { status, stdout } = await callDocketCli(["guard", ...args, "--home", home, "--json"]);
  return { ...JSON.parse(stdout), status };
};

function muddledBoard(file: string) {
  const board = openTestHermesBoard(file);
  const held = {
    status: "running",
    assignee: "ada",
    claim_lock: "host:1",
    last_heartbeat_at: new Date(),
    claim_expires: new Date(Date.now() + 3_600_000),
  };
  for (const title of ["ENG-1 first", "ENG-1 again"]) board.addTask({ ...held, title });
  board.close();
}

test("guard needs no server and no ledger, and leaves the board byte for byte", async () => {
  const { home, board } = scratch();
  muddledBoard(board);
  const before = snapshotFolder(path.dirname(board));
  expect(await guard(home, "guardrails")).toMatchObject({ status: 1, code: "not_found" });
  expect(await guard(home, "ingest", "--hermes", board)).toMatchObject({
    status: 0,
    findings: [],
    sources: [{ counts: { running: 2 } }],
  });
  for (const job of ["guardrails", "audit"])
    expect(await guard(home, job)).toMatchObject({
      status: 0,
      findings: [{ rule: "duplicate_lease", subject: "ENG-1", source: "hermes" }],
    });
  expect(readFileSync(path.join(home, "reports", "audit", "latest.md"), "utf8")).toContain("### Held twice");
  expect((await callDocketCli(["guard", "audit", "--home", home])).stdout).toContain(
    "Held twice. Stop all but one",
  );
  expect(snapshotFolder(path.dirname(board))).toEqual(before);
  expect((await callDocketCli(["guard", "sweep", "--home", home])).status).toBe(2);
});

test("a board that is missing, locked or something else is unavailable, and so is a damaged ledger", async () => {
  const { folder, home, board } = scratch();
  const problemOf = async (file: string) => {
    const { status, findings } = await guard(home, "ingest", "--hermes", file);
    expect([status, findings]).toMatchObject([1, [{ rule: "source_unavailable" }]]);
    return findings[0].detail;
  };
  expect(await problemOf(board)).toContain("missing");
  expect(
    await problemOf(
      path.join(writeFiles(folder, { "notes.db": "Not a board at all. ".repeat(50) }), "notes.db"),
    ),
  ).toContain("not a database");
  muddledBoard(board);
  const locker = await holdBoardLocked(board);
  expect(await problemOf(board)).toContain("locked");
  await locker.stop();
  writeFiles(home, { "ledger.db": "Damaged. ".repeat(500) });
  expect((await guard(home, "guardrails")).findings).toMatchObject([
    { rule: "source_unavailable", source: "docket" },
  ]);
});

test("the lock dies with its process", async () => {
  const { home, board } = scratch();
  muddledBoard(board);
  await guard(home, "ingest", "--hermes", board);
  const hold =
    "new (require('better-sqlite3'))(process.argv[1]).exec('begin exclusive'); console.log(); setInterval(() => {}, 1000)";
  const holder = spawn(process.execPath, ["-e", hold, path.join(home, "guard.lock")], { cwd: ROOT });
  await once(holder.stdout, "data");
  expect(tryLockFile(path.join(home, "guard.lock"))).toBeUndefined();
  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect((await guard(home, "guardrails")).status).toBe(0);
});

test("a running server takes in what a command found, and runs the guardrails itself when their settings change", async () => {
  const { home, board } = scratch();
  muddledBoard(board);
  const server = await startTestServer(["--home", home]);
  onTestFinished(() => server.stop().then(() => undefined));
  const open = async () =>
    (await expectOk(server.key("GET", "/findings"))).items.map(({ rule }: any) => rule);
  await guard(home, "guardrails", "--hermes", board);
  await expect.poll(open, { timeout: 30_000 }).toEqual(["duplicate_lease"]);
  await expectOk(server.key("PATCH", "/settings", { hermes: `${board}.gone` }));
  await expect.poll(open, { timeout: 60_000 }).toEqual(["source_unavailable", "duplicate_lease"]);
  expect(server.errors()).toBe("");
});

test("the server nudges by itself, and a crash between sending and recording makes no second reminder", async () => {
  const { folder, home } = scratch();
  const mac = installFakeOsascript(path.join(folder, "bin"));
  const start = (port = "0") =>
    startTestServer(["--home", home, "--port", port], { env: { PATH: mac.PATH } });
  let server = await start();
  onTestFinished(() => server.stop().then(() => undefined));
  for (const live of [false, true])
    await expectOk(
      server.key("PATCH", "/settings", {
        nudgeKinds: ["review"],
        adapters: { reminders: { list: "Docket", live } },
      }),
    );
  mac.set({ afterWrite: "kill parent" });
  const [owner, ant] = [await server.signIn(), await server.agent("Ant")];
  await expectOk(owner("POST", "/tasks", { ...READY_TASK_INPUT, reviewGate: "human" }));
  await expectOk(
    ant("POST", `/claims/${(await expectOk(ant("POST", "/claims"))).id}/submission`, SAMPLE_SUBMISSION),
  );
  await expect
    .poll(
      () =>
        server.key("GET", "/health").then(
          () => "up",
          () => "killed",
        ),
      { timeout: 60_000 },
    )
    .toBe("killed");
  await server.stop();
  const ledger = new Sqlite(path.join(home, "ledger.db"), { readonly: true });
  expect([ledger.prepare("select state from deliveries").pluck().all(), mac.reminders().length]).toEqual([
    ["sending"],
    1,
  ]);
  ledger.close();

  // On another port the reminder's link would change, and it would be reworded.
  server = await start(new URL(server.url).port);
  const { status, stdout } = runDocketCli(["nudge", "--home", home, "--json"]);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      items: [
        { key: expect.any(String), adapter: "reminders", result: "skipped", payload: { list: "Docket" } },
      ],
    },
  ]);
  expect([mac.reminders().length, (await expectOk(server.key("GET", "/deliveries"))).items]).toMatchObject([
    1,
    [{ state: "sent" }],
  ]);
});
