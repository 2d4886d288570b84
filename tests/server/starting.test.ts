import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "@/lib/runtime/listen";
import { createTempFolder } from "../support/folders";
import { DOCKET_BIN, createHttpCaller, CLEAN_ENV, runDocketCli } from "../support/server";

test("by the first answer from /health, the commands can find the server", async () => {
  const { folder: home, remove } = createTempFolder();
  const free = await listenOnLoopback(0, () => undefined);
  await free.close();
  const args = [DOCKET_BIN, "serve", "--home", home, "--port", String(free.port), "--no-open"];
  const server = spawn(process.execPath, args, { env: CLEAN_ENV, stdio: "ignore" });
  onTestFinished(async () => {
    if (server.kill()) await once(server, "exit");
    remove();
  });

  const ask = () => createHttpCaller(`http://127.0.0.1:${free.port}`)("GET", "/health");
  const { status } = await vi.waitFor(ask, { interval: 5, timeout: 60_000 });
  expect([status, existsSync(path.join(home, "server.json"))]).toEqual([200, true]);
  expect(runDocketCli(["login", "--home", home]).status).toBe(0);
}, 90_000);
