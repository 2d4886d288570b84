import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTempFolder } from "../support/folders";
import { useSharedServer } from "../support/shared-server";
import { DOCKET_BIN, CLEAN_ENV, startTestServer } from "../support/server";
import { createMcpConnector } from "../support/mcp";

const server = useSharedServer({ "Spoons.md": "## Now\nThey are in the left drawer.\n## Log\n" });
const connect = createMcpConnector(server);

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
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  const first = await startTestServer(["--home", folder]);
  const worker = await connect("worker", { served: first, env: { DOCKET_URL: "", DOCKET_HOME: folder } });
  await first.stop();
  expect(await worker.refused("next_task")).toMatch(/^Docket is not running.*docket serve/);
  expect(await worker.names()).toEqual(expect.arrayContaining(["next_task", "review"]));

  const changed = vi.fn();
  worker.client.setNotificationHandler("notifications/tools/list_changed", changed);
  const second = await startTestServer(["--home", folder]);
  await worker.call("next_task").finally(second.stop);
  await vi.waitFor(() => expect(changed).toHaveBeenCalled());
});

test("only protocol goes to stdout; it exits when stdin closes, and when idle only if told to", async () => {
  const { token } = await server.agent("Raw");
  const start = (env = {}) =>
    spawn(process.execPath, [DOCKET_BIN, "mcp"], {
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
