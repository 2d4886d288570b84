import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder, writeFiles } from "../support/folders";
import { useServer } from "../support/running";
import { BIN, type Caller, CLEAN_ENV, ok, ROOT, serve } from "../support/server";
import { EVIDENCE, READY, REPORT } from "../support/work";

const server = useServer({ "Spoons.md": "## Now\nThey are in the left drawer.\n## Log\n" });
let owner: Caller;
let agents = 0;
beforeAll(async () => void (owner = await server.signIn()));

/** Started with exactly the configuration that the owner is shown. */
async function connect(role: string, { mode = "legacy" as any, env = {}, served = server as any } = {}) {
  const { mcp } = await ok(served.key("POST", "/agents", { name: `Agent ${agents++}`, role }));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ ...mcp, env: { ...mcp.env, ...env } }));
  onTestFinished(() => client.close());
  const answer = async (name: string, args = {}, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args }, options);
    return { isError, texts: (content as { text: string }[]).map(({ text }) => text) };
  };
  return {
    client,
    answer,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name: string, args = {}) {
      const { isError, texts } = await answer(name, args);
      expect(isError, texts[0]).toBe(false);
      return texts.map((text) => (text.startsWith("{") ? JSON.parse(text) : text));
    },
    async refused(name: string, args = {}) {
      const { isError, texts } = await answer(name, args);
      expect([isError, texts.length]).toEqual([true, 1]);
      return texts[0];
    },
  };
}

test.each([["legacy"], [{ pin: "2026-07-28" }]])(
  "a worker and a reviewer take a task through its whole life (%j)",
  async (mode) => {
    const [worker, reviewer] = await Promise.all([
      connect("worker", { mode }),
      connect("reviewer", { mode }),
    ]);
    const waiting = worker.call("next_task", { waitSeconds: 55 });
    const policy = { planRequired: true, allowedEffects: ["edit_notes"], noteRefs: [{ path: "Spoons.md" }] };
    const task = await ok(owner("POST", "/tasks", { ...READY, ...policy }));
    const [{ id }, packet] = await waiting;
    expect(packet).toContain("left drawer");

    expect(await worker.refused("heartbeat", { id })).toBe(
      "plan_required: This task needs a plan before work starts. Call heartbeat with your plan first.",
    );
    const beat = {
      id,
      plan: "Count",
      progress: "Six",
      modelCall: { provider: "example", modelUsed: "large" },
      idempotencyKey: "beat",
    };
    expect(await worker.call("heartbeat", beat)).toEqual(await worker.call("heartbeat", beat));
    const [found] = await worker.call("search", { q: "left drawer" });
    expect((await worker.call("read_note", { path: found.items[0].path, heading: "now" }))[1]).toMatch(
      /drawer\.$/,
    );
    const [effect] = await worker.call("effect", {
      action: "request",
      id,
      effect: "edit_notes",
      target: "Spoons",
      summary: "One line",
    });
    expect(await worker.refused("effect", { action: "use", id: effect.id })).toMatch(/^approval_required/);
    const decision = worker.call("effect", { action: "await", id: effect.id });
    await ok(owner("POST", `/effects/${effect.id}/decision`, { decision: "approve" }));
    expect(await decision).toMatchObject([{ state: "approved" }]);
    await worker.call("write_note", { action: "log", path: "Spoons.md", text: "Twelve" });
    const isStale = async () => "staleSince" in (await worker.call("heartbeat", { id }))[0];
    expect(await isStale()).toBe(false);
    await ok(owner("POST", "/note-writes", { action: "log", path: "Spoons.md", text: "One is bent" }));
    expect(await isStale()).toBe(true);
    const [note] = await worker.call("add_evidence", {
      id,
      ...EVIDENCE,
      type: "note",
      location: "Spoons.md#Log",
    });
    expect(await worker.refused("submit", { id, ...REPORT, clauses: [] })).toMatch(
      /^evidence_missing: Clause 1/,
    );
    await worker.call("submit", { id, ...REPORT });

    const [first] = await reviewer.call("next_review");
    expect(first.evidence[0]).toMatchObject({
      id: note.id,
      sinceCheck: "unchanged",
      untrustedPreview: expect.stringContaining("Twelve"),
    });
    await reviewer.call("review", {
      id: first.id,
      decision: "request_changes",
      comment: "And the teaspoons?",
    });
    const [again, second] = await worker.call("next_task", { id: task.ref });
    expect(second).toContain("And the teaspoons?");
    await worker.call("heartbeat", { id: again.id, plan: "Recount" });
    const resubmit = () => worker.call("submit", { id: again.id, ...REPORT, idempotencyKey: "again" });
    expect(await resubmit()).toEqual(await resubmit());
    const [last] = await reviewer.call("next_review");
    await reviewer.call("review", {
      id: last.id,
      decision: "approve",
      evidenceIds: last.clauses[0].evidence,
    });

    expect(await ok(owner("GET", `/tasks/${task.id}`))).toMatchObject({
      status: "accepted",
      submissions: { length: 2 },
      runs: [{ usage: { calls: 1 } }, {}],
    });
    expect((await ok(owner("GET", `/events?stream=${task.id}`))).items[1].channel).toBe("mcp");
  },
);

test("the tools follow the role, a worker's are small, and each says what it does to the world", async () => {
  const [worker, reviewer, operator] = await Promise.all([
    connect("worker"),
    connect("reviewer"),
    connect("operator"),
  ]);
  expect(await worker.names()).toEqual([
    "next_task",
    "heartbeat",
    "add_evidence",
    "submit",
    "release",
    "draft_task",
    "effect",
    "comment",
    "get_packet",
    "search",
    "read_note",
    "write_note",
  ]);
  expect(await reviewer.names()).toEqual(["next_review", "review", "get_packet", "read_note"]);
  expect(await operator.names()).toEqual([
    "create_case",
    "get_case",
    "update_case",
    "get_task",
    "add_task",
    "update_task",
    "complete_task",
    "comment",
    "mark_seen",
    "catch_up",
    "briefing",
    "read_capture",
    "list_agenda",
    "list_active_cases",
    "get_week",
    "plan_week",
    "weekly_review",
    "skip_task",
    "add_gift_task",
    "add_appointment",
    "update_appointment",
    "add_preparation",
    "list_lists",
    "update_lists",
    "add_idea",
    "track_time",
    "list_findings",
    "list_sources",
    "bind_task",
    "bind_case",
    "unbind_task",
    "unbind_case",
    "list_transcripts",
    "get_transcript",
    "get_watermark",
    "prepare_item",
    "route_item",
    "link_message",
    "list_inbox",
    "read_message",
    "file_inbox_item",
    "search",
    "read_note",
    "write_note",
  ]);
  const { tools } = await worker.client.listTools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(8000);
  for (const { annotations, inputSchema } of tools) {
    expect(Object.keys(annotations!)).toHaveLength(4);
    expect("idempotencyKey" in inputSchema.properties!).toBe(!annotations!.readOnlyHint);
  }

  const { prompts } = await worker.client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(readdirSync(path.join(ROOT, "skills")));
  expect(JSON.stringify(await worker.client.getPrompt({ name: "work-a-task" }))).toContain("next_task");
});

test("a worker notes further work and comments, and an operator reads both", async () => {
  const [worker, operator] = await Promise.all([connect("worker"), connect("operator")]);
  const [parent] = await operator.call("create_case", { title: "Cutlery" });
  const [{ ref, status }] = await worker.call("draft_task", { title: "Count forks", caseId: parent.ref });
  expect(status).toBe("draft");
  for (const id of [ref, parent.ref]) await worker.call("comment", { id, text: `About ${id}` });

  expect(await operator.call("get_task", { id: ref })).toMatchObject([
    { title: "Count forks", case: { ref: parent.ref }, comments: [{ text: `About ${ref}` }] },
  ]);
  expect((await ok(owner("GET", `/cases/${parent.id}`))).comments).toHaveLength(1);
});

test("an agent's tools follow its grants, and it can hand one on and take it back", async () => {
  const [lead, helper] = [await server.agent("Lead", "observer"), await server.agent("Helper", "observer")];
  const [first, second] = await Promise.all(
    [lead, helper].map(({ token }) => connect("observer", { env: { DOCKET_TOKEN: token } })),
  );
  expect(await first!.names()).not.toContain("issue_grant");
  await ok(server.key("POST", "/grants", { holderId: lead.id, actions: ["createCase"], depth: 1 }));
  expect(await first!.names()).toEqual(
    expect.arrayContaining(["create_case", "list_grants", "issue_grant", "revoke_grant"]),
  );

  expect(await first!.refused("issue_grant", { holderId: "Helper", actions: ["claimNext"] })).toMatch(
    /^grant_widens/,
  );
  const [{ id }] = await first!.call("issue_grant", { holderId: "Helper", actions: ["createCase"] });
  expect(await second!.names()).toContain("create_case");
  await first!.call("revoke_grant", { id, reason: "Finished" });
  expect((await first!.call("list_grants"))[0].items.at(-1)).toMatchObject({
    holder: "Helper",
    state: "revoked",
  });
  expect(await second!.refused("create_case", { title: "Late" })).toMatch(/^forbidden/);
});

test("the owner's own skill is a prompt too, however it was saved", async () => {
  writeFiles(path.join(server.home, "skills"), {
    "pay-bills/SKILL.md": "\uFEFF---\r\ndescription: Bills: monthly\r\n---\r\nPay them.\r\n",
    "stray.txt": "",
  });
  onTestFinished(() => rmSync(path.join(server.home, "skills"), { recursive: true }));
  const { client } = await connect("operator");
  expect((await client.listPrompts()).prompts).toContainEqual({
    name: "pay-bills",
    description: "Bills: monthly",
  });
  expect((await client.getPrompt({ name: "pay-bills" })).messages).toMatchObject([
    { content: { text: "Pay them." } },
  ]);
  await expect(client.getPrompt({ name: "nothing" })).rejects.toThrow("no prompt");
});

test("an operator files items as its skills show, and links messages", async () => {
  const { call, client } = await connect("operator");
  const filed = [];
  for (const name of ["route-an-item", "file-calendar"]) {
    const { text } = (await client.getPrompt({ name })).messages[0]!.content as { text: string };
    const example = JSON.parse(/```json(.*?)```/s.exec(text)![1]!);
    expect((await call("prepare_item", { item: example.arguments.item }))[0].filedAs).toBeNull();
    filed.push(...(await call(example.tool, example.arguments)));
  }
  expect(filed).toMatchObject([
    { outcome: "applied", entityNotes: ["People/Ada Example.md"] },
    { outcome: "applied" },
  ]);
  expect((await call("get_watermark", { channel: "mail" }))[0].externalId).toBe("a41@example.com");

  const { caseId } = filed[0];
  await call("route_item", {
    item: { channel: "voice", text: "Slates, perhaps" },
    plan: { question: { text: "Whose roof?" } },
  });
  const [
    {
      items: [{ messageId }],
    },
  ] = await call("list_inbox");
  for (const what of [
    { messageId },
    { messageId: filed[1].id },
    { item: { channel: "mail", text: "Scaffold is up" } },
  ])
    await call("link_message", { caseId, ...what });
  expect((await call("get_case", { id: caseId }))[0].messages).toHaveLength(4);
  expect((await call("list_inbox"))[0].total).toBe(0);
});

test("an operator keeps cases and to-dos", async () => {
  const { call } = await connect("operator");
  const [{ ref }] = await call("create_case", { title: "Kitchen" });
  const [{ id }] = await call("add_task", { title: "Quote", caseId: ref });
  await call("update_task", { id, dueOn: "2020-01-01" });
  await call("update_task", { id, to: "waiting", wait: { on: "the joiner" } });
  expect((await call("catch_up"))[0].groups).toMatchObject([{ key: "overdue" }]);
  await call("complete_task", { id });
  await call("update_case", { id: ref, lane: "done" });
  expect((await call("get_case", { id: ref }))[0]).toMatchObject({
    lane: "done",
    tasks: [{ status: "closed" }],
  });
});

test("an operator plans the owner's week without working out a date", async () => {
  const { call, refused } = await connect("operator");
  const one = async (name: string, args = {}) => (await call(name, args))[0];
  const { ref: caseId } = await one("create_case", { title: "Garden" });
  const { title, fields } = await one("read_capture", {
    text: "Rent every month on the 31st from 31 Jan 2020",
  });
  const { id } = await one("add_task", { title, ...fields, caseId });
  expect([await one("complete_task", { id }), await one("skip_task", { id })]).toMatchObject([
    { dueOn: "2020-02-29" },
    { dueOn: "2020-03-31" },
  ]);
  expect(await refused("read_capture", { text: "Pay 31 April" })).toMatch(/^invalid_input.*no 31 April/);
  expect((await one("list_agenda", { view: "today" })).items).toContainEqual(expect.objectContaining({ id }));
  expect((await one("list_active_cases")).items).toContainEqual(
    expect.objectContaining({ ref: caseId, nextStep: expect.objectContaining({ id }) }),
  );

  const visit = { id: (await one("add_appointment", { title: "Survey", on: "2900-03-01" })).id };
  await one("update_appointment", { ...visit, at: "09:00" });
  expect(await one("add_preparation", visit)).toMatchObject({ dueOn: "2900-03-01" });
  expect((await one("briefing", { on: "2900-03-01" })).preparation).toMatchObject([
    { title: "Prepare for Survey" },
  ]);
  expect(await one("plan_week", { week: "2900-W09", focus: "Roof" })).toMatchObject({ focus: "Roof" });
  expect((await one("get_week", { week: "2900-03-01" })).days[0].items[0].detail).toBe("At 09:00");

  await one("update_lists", { id: caseId, heading: "Seeds", add: ["Peas"] });
  expect((await one("list_lists", { caseId })).items).toMatchObject([{ lines: [{ text: "Peas" }] }]);
  await ok(
    owner("POST", "/note-writes", {
      action: "create",
      path: "Bea.md",
      properties: { birthday: "02-29" },
    }),
  );
  expect(await one("add_gift_task", { path: "Bea.md" })).toMatchObject({ title: "Find a gift for Bea" });
  expect(await one("add_idea", { title: "Pond" })).toMatchObject({ stage: "captured" });
  expect(await one("track_time", { minutes: 20, caseId })).toMatchObject({ case: { ref: caseId } });

  const { seenAt } = await one("mark_seen");
  expect((await one("catch_up")).since.at).toBe(seenAt);

  const steps = [];
  for (const args of [{ start: "short" }, {}, { skip: "inbox" }, { done: "ahead" }])
    steps.push((await one("weekly_review", args)).step);
  expect(steps).toEqual(["inbox", "inbox", "ahead", null]);
});

test("a reviewer is not offered a human gate, a cancelled wait claims nothing, and a lost claim keeps its last word", async () => {
  const [worker, reviewer] = await Promise.all([connect("worker"), connect("reviewer")]);
  await expect(
    worker.answer("next_task", { waitSeconds: 55 }, { signal: AbortSignal.timeout(300) }),
  ).rejects.toThrow();
  await worker.names();
  const task = await ok(owner("POST", "/tasks", { ...READY, reviewGate: "human" }));
  const [lost] = await worker.call("next_task");
  await ok(owner("POST", `/claims/${lost.id}/revocation`));
  expect(await worker.refused("heartbeat", { id: lost.id })).toContain(
    "Leave what you have with release, or",
  );
  expect(await worker.refused("release", { id: lost.id, reason: "Seven so far" })).toMatch(
    /^claim_revoked: .*kept/,
  );
  expect((await worker.call("get_packet", { id: task.ref }))[0]).toContain("Seven so far");

  const [submission] = await worker.call("submit", { id: (await worker.call("next_task"))[0].id, ...REPORT });
  expect(await reviewer.call("next_review")).toEqual([
    "There is nothing for you to review just now. The queue has 1 item for a person or another reviewer.",
  ]);
  expect(
    await reviewer.refused("review", {
      id: submission.id,
      decision: "approve",
      evidenceIds: [submission.evidence[0].id],
    }),
  ).toMatch(/^human_required/);
});

test("bad calls get one line each, and the server stays up", async () => {
  const [worker, impostor] = await Promise.all([
    connect("worker"),
    connect("worker", { env: { DOCKET_TOKEN: "dkt_token_wrong" } }),
  ]);
  expect(await impostor.refused("next_task")).toMatch(
    /^unauthenticated: That token is not valid\. Ask the owner/,
  );
  expect(await worker.refused("heartbeat", { claim: 5 })).toMatch(
    /^invalid_input: "id" is required.*The fields are: id, progress/,
  );
  expect(await worker.refused("get_packet", { id: "T-999" })).toMatch(/^not_found: There is no task "T-999"/);
  expect(await worker.refused("read_note", { path: "[[spoons]]", heading: "Then" })).toContain(
    "It has: Now; Log.",
  );
  expect(await worker.refused("dance")).toContain('no tool "dance"');
  expect(await worker.refused("create_case", { title: "Mine" })).toMatch(/^forbidden/);
  expect(await worker.call("next_task")).toEqual(["There is no work for you just now."]);
});

test("while Docket is down a call says so, and the next one works once it is back", async () => {
  const { folder, remove } = scratchFolder();
  onTestFinished(remove);
  const first = await serve(["--home", folder]);
  const worker = await connect("worker", { served: first, env: { DOCKET_URL: "", DOCKET_HOME: folder } });
  await first.stop();
  expect(await worker.refused("next_task")).toMatch(/^Docket is not running.*docket serve/);
  expect(await worker.names()).toEqual(expect.arrayContaining(["next_task", "review"]));

  const changed = vi.fn();
  worker.client.setNotificationHandler("notifications/tools/list_changed", changed);
  const second = await serve(["--home", folder]);
  await worker.call("next_task").finally(second.stop);
  await vi.waitFor(() => expect(changed).toHaveBeenCalled());
});

test("only protocol goes to stdout; it exits when stdin closes, and when idle only if told to", async () => {
  const { token } = await server.agent("Raw");
  const start = (env = {}) =>
    spawn(process.execPath, [BIN, "mcp"], {
      env: { ...CLEAN_ENV, DOCKET_URL: server.url, DOCKET_TOKEN: token, ...env },
    });
  const [patient, idler] = [start(), start({ DOCKET_MCP_IDLE_EXIT_MS: "200" })];
  const initialize = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "raw", version: "1" },
  };
  const line = (id: number, method: string, params: object) =>
    `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
  const script = (waitSeconds: number) =>
    `not json\n${line(1, "initialize", initialize)}${line(2, "tools/call", { name: "next_task", arguments: { waitSeconds } })}`;
  patient.stdin.write(script(55));
  idler.stdin.write(script(1));

  const answered = [];
  for await (const text of createInterface(idler.stdout)) answered.push(JSON.parse(text).id);
  expect([answered, patient.exitCode]).toEqual([[1, 2], null]);
  patient.stdin.end();
  expect(await once(patient, "exit")).toEqual([0, null]);
});
