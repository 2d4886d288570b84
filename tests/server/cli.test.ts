import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { callDocketCli } from "../support/cli";
import { useSharedServer } from "../support/shared-server";
import { DOCKET_BIN, CLEAN_ENV, expectOk } from "../support/server";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";

const server = useSharedServer({ "Projects/Kitchen.md": "## Worktops\nOak, oiled." });
const run = (args: string[], env = {}) => callDocketCli(args, { DOCKET_HOME: server.home, ...env });
const out = async (...args: string[]) => (await run(args)).stdout;

test("the owner's day, in words and as the routes' JSON", async () => {
  await expectOk(server.key("POST", "/cases", { title: "Kitchen" }));
  expect(await out("catchup")).toBe("Nothing needs you.\n");
  expect(await out("add", "Order", "oak", "--case", "C-1", "--due", "2020-01-02")).toBe(
    "Added T-1 (ready): Order oak\n",
  );
  await out("add", "--", "-\x1b[2J 桂林\nnext");
  expect(await out("list")).toBe(
    [
      "REF  STATE  PRIORITY  DOMAIN  DUE         TITLE",
      "T-1  ready  P2        work    2020-01-02  Order oak",
      "T-2  ready  P2        work                -\uFFFD[2J 桂林 next",
      "",
    ].join("\n"),
  );
  expect(await out("list", "--limit", "1")).toMatch(/1 of 2\. For the next, add --cursor \w+/);
  expect(await out("catchup")).toBe("Past their date (1)\n  T-1  2020-01-02  Order oak: Due\n");
  expect(await out("search", "oak")).toBe("T-1 (ready)  Order oak\nProjects/Kitchen.md\n    Oak, oiled.\n");
  expect(await out("ask", "how is the oak oiled?")).toMatch(
    /^No model .*\n\nProjects\/Kitchen.md\n {4}Oak, oiled.\n/,
  );
  for (const ref of ["C-1", "T-1"]) {
    await out("comment", ref, "Ask", "for", ref);
    expect(await out("show", ref)).toMatch(new RegExp(`Comments\n.*: Ask for ${ref}`));
  }
  expect(await out("show", "c-1")).toMatch(/^C-1 {2}Kitchen\n[^]*Tasks\n.*\n {2}T-1/);

  for (const [route, ...args] of [
    ["/tasks/T-1", "show", "T-1"],
    ["/tasks", "list", "--all"],
    ["/cases", "list", "--cases"],
    ["/search?q=oak", "search", "oak"],
  ])
    expect(JSON.parse(await out(...args, "--json"))).toEqual(await expectOk(server.key("GET", route!)));
  expect(await run(["done", "C-1"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("open work: T-1"),
  });
  expect([await out("done", "T-1"), await out("done", "C-1")]).toEqual([
    "T-1 is done: Order oak\n",
    "C-1 is done: Kitchen\n",
  ]);
});

test("an agent's claim is found without its id, unless it holds several", async () => {
  const file = path.join(server.vault, "..", "token");
  writeFileSync(file, `\uFEFF${(await server.agent("Ant")).token}\r\n`);
  const env = {
    DOCKET_TOKEN_FILE: file,
    DOCKET_URL: `${server.url}/`,
    DOCKET_HOME: path.join(server.vault, "..", "none"),
  };
  expect(await run(["next", "--json"], env)).toMatchObject({ status: 3, stdout: "null\n" });
  for (let n = 0; n < 2; n++)
    await expectOk(server.key("POST", "/tasks", { ...READY_TASK_INPUT, planRequired: true }));

  const first = JSON.parse((await run(["next", "--json"], env)).stdout);
  expect((await run(["heartbeat"], env)).stderr).toContain("Run `docket heartbeat --plan TEXT` first.");
  expect((await run(["heartbeat", "--plan", "Count"], env)).stdout).toContain(
    `${first.taskRef} is yours until`,
  );
  expect((await run(["next"], env)).stdout).toContain("## Evidence plan");
  expect(await run(["release"], env)).toMatchObject({ status: 1, stderr: expect.stringContaining(first.id) });

  const input = Buffer.from(`\uFEFF${JSON.stringify(SAMPLE_SUBMISSION)}`, "utf16le");
  const submit = () =>
    spawnSync(
      process.execPath,
      [DOCKET_BIN, "submit", "--claim", first.id, "--idempotency-key", "k", "--json"],
      {
        input,
        env: { ...CLEAN_ENV, ...env },
        encoding: "utf8",
      },
    ).stdout;
  expect(JSON.parse(submit())).toMatchObject({ taskStatus: "submitted", id: JSON.parse(submit()).id });
  expect((await run(["release", "--waiting-on", "a key", "--until", "it comes"], env)).stdout).toContain(
    "now waiting",
  );

  await expectOk(server.key("POST", "/tasks", READY_TASK_INPUT));
  const lost = JSON.parse((await run(["next", "--json"], env)).stdout);
  expect((await run(["next", lost.taskRef], env)).stderr).toContain(
    `That is you. Go on with your claim, ${lost.id}.`,
  );
  await expectOk(server.key("POST", `/claims/${lost.id}/revocation`, { reason: "Not now" }));
  expect((await run(["release", "Half done"], env)).stderr).toContain(`${lost.id} (${lost.taskRef})`);
  await expectOk(
    server.key("POST", `/tasks/${lost.taskId}/transitions`, { to: "cancelled", reason: "Not now" }),
  );
});

test("an agent asks for an effect from the shell, and only an approval is status 0", async () => {
  const env = { DOCKET_TOKEN: (await server.agent("Bee")).token };
  await expectOk(
    server.key("POST", "/tasks", {
      ...READY_TASK_INPUT,
      allowedEffects: ["send"],
      reviewGate: "human_before_effect",
    }),
  );
  const { taskRef } = JSON.parse((await run(["next", "--json"], env)).stdout);
  const { id } = JSON.parse(
    (await run(["effect", "request", "send", "a@example.com", "--summary", "One mail", "--json"], env))
      .stdout,
  );
  expect(await run(["effect", "await", id, "--wait", "0"], env)).toMatchObject({
    status: 1,
    stdout: `${id} is pending.\n`,
  });
  await expectOk((await server.signIn())("POST", `/effects/${id}/decision`, { decision: "approve" }));
  const statuses = [];
  for (const step of ["await", "use", "use"]) statuses.push((await run(["effect", step, id], env)).status);
  expect(statuses).toEqual([0, 0, 1]);
  expect(await out("show", taskRef)).toContain("Effects\n  send on a@example.com: used");
});

test.each<[string[], Record<string, string>, number, string]>([
  [["next"], {}, 1, "set DOCKET_TOKEN"],
  [["next"], { DOCKET_TOKEN: "dkt_token_wrong" }, 1, "not valid. Ask the owner"],
  [["next"], { DOCKET_TOKEN: "Bearer x\ny" }, 1, "not a token"],
  [["next"], { DOCKET_TOKEN_FILE: "/no/such/file" }, 1, "check DOCKET_TOKEN_FILE"],
  [["list"], { DOCKET_URL: "localhost" }, 1, "DOCKET_URL should look like"],
  [["list"], { DOCKET_HOME: "/no/such/home" }, 1, "start it with `docket serve`"],
  [["list", "--status", "nearly"], {}, 1, "must be one of"],
  [["show", "T-999"], {}, 1, 'no task "T-999"'],
  [["add", "A", "--due", "2027-02-30"], {}, 1, "not a real date"],
  [["submit", "/no/such/file"], { DOCKET_TOKEN: "x" }, 1, "could not be read as JSON"],
  [["--json", "lst"], {}, 2, "unknown command 'lst'"],
  [["work"], {}, 2, "missing required argument"],
])("docket %j with %j ends with status %i and one line", async (args, env, status, words) => {
  const result = await run([...args, "--json"], env);
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(words) });
  expect(JSON.parse(result.stdout).code).toEqual(status === 2 ? "usage" : expect.any(String));
  if (status === 1) expect(result.stderr.trim().split("\n")).toHaveLength(1);
});

test("a port that fetch will not connect to is named as the cause", async () => {
  expect(await run(["list"], { DOCKET_URL: "http://localhost:6000" })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/refuse to connect to port 6000.*--port/),
  });
});
