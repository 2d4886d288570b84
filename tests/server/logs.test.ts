import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LOG_LIMITS, createFileLogger } from "@/lib/runtime/log";
import { describeErrorForLog } from "@/lib/runtime/log-faults";
import { createTempFolder, writeFiles } from "../support/folders";
import { readLogLines } from "../support/logs";
import { DOCKET_BIN, createHttpCaller, CLEAN_ENV, expectOk, startTestServer } from "../support/server";

const PRIVATE = "marzipan";

function scratch() {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  return { home: folder, logs: path.join(folder, "logs") };
}

test("the log rotates by size, and keeps the newest lines whole, in order and private", () => {
  const { logs } = scratch();
  const log = createFileLogger(logs, { bytes: 300, files: 3, linesAMinute: 1000 });
  for (let n = 0; n < 100; n++) log("info", "tick", { n });

  const names = readdirSync(logs).sort();
  expect(names).toEqual(["docket.1.log", "docket.2.log", "docket.log"]);
  for (const name of names) {
    const { size, mode } = statSync(path.join(logs, name));
    expect(size).toBeLessThanOrEqual(300);
    expect(mode & 0o777).toBe(0o600);
  }
  const kept = ["docket.2.log", "docket.1.log", "docket.log"].flatMap((name) => readLogLines(logs, name));
  expect(kept.map(({ n }) => n)).toEqual([...Array(100).keys()].slice(-kept.length));
});

test("a flood of one event is counted, and does not silence the others", () => {
  const { logs } = scratch();
  let now = 0;
  const log = createFileLogger(logs, { ...LOG_LIMITS, linesAMinute: 1 }, () => now);
  for (let n = 0; n < 5; n++) log("warn", "refused_request");
  log("error", "fault");
  now = 60_000;
  log("warn", "refused_request");
  expect(readLogLines(logs)).toEqual([
    { at: "1970-01-01T00:00:00.000Z", level: "warn", event: "refused_request" },
    { at: "1970-01-01T00:00:00.000Z", level: "error", event: "fault" },
    { at: "1970-01-01T00:01:00.000Z", level: "warn", event: "refused_request", skipped: 4 },
  ]);
});

test("a deleted log folder comes back, and a missing home is not made", () => {
  const { home, logs } = scratch();
  const log = createFileLogger(logs);
  log("info", "first");
  rmSync(logs, { recursive: true });
  log("info", "second");
  expect(readLogLines(logs)).toMatchObject([{ event: "second" }]);
  rmSync(home, { recursive: true });
  log("info", "third");
  expect(existsSync(home)).toBe(false);
});

test("a fault is described by its kind and place, and never by its words", () => {
  const likeAFrame = `Bad title\n    at ${PRIVATE} (node:${PRIVATE}:1:1)`;
  const cause = Object.assign(new Error(PRIVATE), { name: PRIVATE, code: PRIVATE, cause: PRIVATE });
  const fault = describeErrorForLog(
    Object.assign(new TypeError(likeAFrame, { cause }), { code: "SQLITE_FULL" }),
  );
  expect(fault).toMatchObject({ name: "TypeError", code: "SQLITE_FULL", cause: { name: "Error" } });
  expect(fault.frames?.[0]).toMatch(/ tests\/server\/logs\.test\.ts:\d+:\d+$/);
  expect(JSON.stringify(fault)).not.toContain(PRIVATE);
});

test("refused requests are logged by operation, with no token, address or content", async () => {
  const { home, logs } = scratch();
  const server = await startTestServer(["--home", home]);
  onTestFinished(async () => void (await server.stop()));
  const agent = await server.agent(PRIVATE);
  const owner = await server.signIn();
  await expectOk(owner("POST", "/tasks", { title: PRIVATE }));
  await agent("POST", "/tasks", { title: PRIVATE, [PRIVATE]: true });
  await agent("POST", "/tasks", `{"title": ${PRIVATE}`);
  await agent("GET", `/tasks/${PRIVATE}?token=${agent.token}`);
  await agent("GET", `/tasks/${PRIVATE}%E0`);
  await server.withToken(`dkt_token_${PRIVATE}`)("GET", "/me");
  await createHttpCaller(server.url)("POST", "/sign-in", { code: PRIVATE });
  await (await fetch(`${server.url}/${PRIVATE}`, { headers: owner.headers })).text();
  await server.stop();

  const lines = readLogLines(logs);
  expect(lines[0]).toMatchObject({ event: "started", pid: server.pid, url: server.url });
  const refused = lines.filter(({ event }) => event === "refused_request");
  expect(refused).toHaveLength(7);
  expect(refused[4]).toEqual({
    at: expect.any(String),
    level: "warn",
    event: "refused_request",
    method: "GET",
    operation: "getMe",
    status: 401,
    ms: expect.any(Number),
  });
  const credentials = [agent, owner, server.key].flatMap(({ headers }) => Object.values(headers));
  for (const secret of [PRIVATE, home, server.signInUrl, ...credentials])
    expect(JSON.stringify(lines)).not.toContain(secret.split(/[ =#]/).at(-1));
});

test.each([
  ["an exception", `throw new RangeError("${PRIVATE}")`],
  ["a rejection", `Promise.reject(new RangeError("${PRIVATE}"))`],
])("in a service, %s that nothing catches is logged, and its words are kept nowhere", async (_, fault) => {
  const { home, logs } = scratch();
  writeFiles(home, { "fault.cjs": `process.on("SIGUSR2", () => { ${fault} });` });
  const args = [
    "-r",
    path.join(home, "fault.cjs"),
    DOCKET_BIN,
    "serve",
    "--service",
    "--port",
    "0",
    "--home",
    home,
  ];
  const child = spawn(process.execPath, args, { env: CLEAN_ENV });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  let printed = "";
  for (const output of [child.stdout, child.stderr]) output.on("data", (chunk) => (printed += chunk));
  await once(child.stdout, "data");

  child.kill("SIGUSR2");
  const faults = () => readLogLines(logs).filter(({ event }) => event === "fault");
  await expect
    .poll(faults, { timeout: 60_000 })
    .toContainEqual(expect.objectContaining({ name: "RangeError" }));
  child.kill();
  await closed;
  expect(printed + readFileSync(path.join(logs, "docket.log"), "utf8")).not.toContain(PRIVATE);
});
