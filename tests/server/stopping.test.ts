import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { createTempFolder } from "../support/folders";
import { readLogLines } from "../support/logs";
import { type HttpCaller, runDocketCli, expectOk, startTestServer } from "../support/server";

async function start(home: string, ...args: string[]) {
  const server = await startTestServer(["--home", home, ...args]);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

function scratch(): string {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  return folder;
}

/** A POST whose head the server has read, and whose body is still to come. */
async function begin(url: string, { headers }: HttpCaller, route: string) {
  const sending = request(`${url}/api/v1${route}`, {
    method: "POST",
    agent: false,
    headers: { ...headers, expect: "100-continue" },
  });
  const reply = once(sending, "response").then(
    async ([response]) => ({ status: response.statusCode, body: (await json(response)) as any }),
    (error) => ({ status: error.code, body: undefined }),
  );
  await once(sending, "continue");
  return { reply, finish: (body: object) => void sending.end(JSON.stringify(body)) };
}

test("SIGTERM answers a waiting claim, ends a live stream, finishes a write that is under way, and keeps the vault", async () => {
  const [home, vault] = [scratch(), scratch()];
  const server = await start(home, "--vault", vault);
  const claim = await begin(server.url, await server.agent("Ant"), "/claims");
  claim.finish({ waitSeconds: INPUT_LIMITS.waitSeconds });
  await expectOk(server.key("POST", "/tasks", { title: "Before" }));
  const stream = await fetch(`${server.url}/api/v1/live`, { headers: server.key.headers });
  const write = await begin(server.url, server.key, "/tasks");

  const stopped = server.stop();
  // A stream that was cut would throw. Its end also shows that the stop has begun.
  expect(await stream.text()).toContain("connected");
  write.finish({ title: "Last words" });

  expect(await claim.reply).toMatchObject({ status: 503, body: { detail: "Docket is stopping." } });
  const written = await write.reply;
  expect(written.status).toBe(201);
  expect([await stopped, server.errors()]).toEqual([0, ""]);
  expect(existsSync(path.join(home, "server.json"))).toBe(false);
  expect(runDocketCli(["verify", "--home", home]).status).toBe(0);

  const again = await start(home);
  expect((await expectOk(again.key("GET", `/tasks/${written.body.id}`))).title).toBe("Last words");
  expect((await expectOk(again.key("GET", "/settings"))).vaultPath).toBe(vault);
});

test("a request that never finishes is cut, and does not hold up the stop", async () => {
  const server = await start(scratch());
  const stalled = await begin(server.url, server.key, "/tasks");
  expect(await server.stop()).toBe(0);
  expect((await stalled.reply).status).toBe("ECONNRESET");
});

test.each(["SIGINT", "SIGHUP"] as const)("%s is a clean stop too", async (signal) => {
  const home = scratch();
  expect(await (await start(home)).stop(signal)).toBe(0);
  expect(readLogLines(path.join(home, "logs"))).toMatchObject([
    { event: "started" },
    { event: "stopping", signal },
    { event: "stopped" },
  ]);
});
