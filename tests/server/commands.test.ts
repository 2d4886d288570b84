import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TASK_STATUSES } from "@/lib/domain/work/task";
import { callDocketCli } from "../support/cli";
import { createTempFolder } from "../support/folders";
import { useSharedServer } from "../support/shared-server";
import {
  DOCKET_BIN,
  createHttpCaller,
  CLEAN_ENV,
  runDocketCli,
  expectOk,
  ROOT,
  startTestServer,
} from "../support/server";
import { READY_TASK_INPUT } from "../support/work";

const server = useSharedServer({ "Projects/Kitchen.md": "## Worktops\nOak." });
const run = (...args: string[]) => callDocketCli(args, { DOCKET_HOME: server.home });
const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);

function scratch() {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  return folder;
}

test("agent add, person add and login give credentials that work", async () => {
  const agent = await json("agent", "add", "Ant", "--role", "worker");
  expect(Object.keys(agent)).toEqual(["id", "name", "token"]);
  expect(await expectOk(server.withToken(agent.token)("GET", "/me"))).toMatchObject({
    id: agent.id,
    role: "worker",
  });

  expect(await json("person", "add", "Zoë", "--role", "reviewer")).toEqual({
    id: expect.any(String),
    name: "Zoë",
  });
  const { url, code } = await json("login", "zoë");
  expect(url).toBe(`${server.url}/sign-in#${code}`);
  expect((await createHttpCaller(server.url)("POST", "/sign-in", { code })).status).toBe(200);
});

test.each([
  [["--help"], 0, ""],
  [["agent", "add", "--help"], 0, ""],
  [["login", "Nobody"], 1, 'no person or agent "Nobody"'],
  [["agent", "add", "Owner", "--role", "worker"], 1, "is taken"],
  [["serve", "--no-open"], 1, "already running at http://localhost:"],
  [["agent", "add", "Bee"], 2, "--role"],
  [["agent", "add", "Bee", "--role", "owner"], 2, "worker, reviewer"],
  [["serve", "--port", "many"], 2, "whole number"],
  [["serve", "--host", "anywhere"], 2, "unknown option"],
  [["frobnicate"], 2, "--help"],
])("docket %j ends with status %i", (args, status, words) => {
  expect(runDocketCli(args, { DOCKET_HOME: server.home })).toMatchObject({
    status,
    stderr: expect.stringContaining(words),
  });
});

test("pause and resume stop and start one agent or all, and verify reads beside the server", async () => {
  const agent = await server.agent("Pausable");
  for (const name of [[], ["Pausable"]]) {
    await run("pause", ...name);
    expect((await agent("POST", "/claims")).body.code).toBe("not_eligible");
    await run("resume", ...name);
    expect((await agent("POST", "/claims")).status).toBe(204);
  }
  expect(await json("verify")).toMatchObject({ ok: true, problems: [] });
  expect(runDocketCli(["verify", "--home", scratch()])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no ledger"),
  });
});

test("a start that cannot work says why", () => {
  const folder = scratch();
  const start = (...args: string[]) =>
    runDocketCli(["serve", "--no-open", "--home", path.join(folder, "home"), ...args]).stderr;
  expect(start("--vault", path.join(folder, "nowhere"))).toContain("not a folder");
  expect(start("--vault", folder)).toContain("inside the vault");
  expect(existsSync(path.join(folder, "home"))).toBe(false);
  expect(start("--port", new URL(server.url).port)).toContain("in use by another program");
  expect(runDocketCli(["login", "--home", folder]).stderr).toContain("not running");
});

test("dev goes through the same guard", async () => {
  const dev = await startTestServer(["--home", scratch()], { command: ["--import", "tsx", "bin/dev.ts"] });
  onTestFinished(async () => void (await dev.stop()));
  expect(
    (await createHttpCaller(dev.url, { origin: "http://docket.example" })("GET", "/health")).status,
  ).toBe(403);
  expect((await expectOk(dev.key("GET", "/me"))).role).toBe("owner");
});

test("the demo needs no git, has work in every status, leaves the real home alone, and tidies up", async () => {
  const home = path.join(scratch(), "real");
  const demo = await startTestServer(["--home", home], { command: [DOCKET_BIN, "demo"], env: { PATH: "" } });
  const { items } = await expectOk(demo.key("GET", "/tasks"));
  const { evidence } = await expectOk(demo.key("GET", "/tasks/T-10"));
  await demo.stop();
  expect(evidence).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ type: "commit", check: "unchecked" }),
      expect.objectContaining({ location: expect.stringContaining("test-report.txt"), check: "passed" }),
    ]),
  );
  expect(new Set(items.map((task: any) => task.status))).toEqual(new Set(TASK_STATUSES));
  expect([existsSync(home), existsSync(demo.home), demo.errors()]).toEqual([false, false, ""]);
});

test("the README's curl commands take a task from claim to review", async () => {
  const owner = await server.signIn();
  const { id } = await expectOk(
    owner("POST", "/tasks", { title: READY_TASK_INPUT.title, template: "research", status: "ready" }),
  );
  const [, script] = /```sh\n(DOCKET_URL=.*?)```/s.exec(readFileSync(path.join(ROOT, "README.md"), "utf8"))!;
  const { token } = await server.agent("Curl");
  const commands = script!.replace("http://localhost:4870", server.url).replace(/dkt_token_\S*/, token);
  execFileSync("sh", ["-ec", commands], { env: CLEAN_ENV, stdio: "pipe" });
  expect(await expectOk(owner("GET", `/tasks/${id}`))).toMatchObject({
    status: "submitted",
    evidence: [{ check: "passed" }],
  });
});
