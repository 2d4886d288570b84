import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { userInfo } from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { listenOnLoopback } from "@/lib/runtime/listen";
import { readLogLines } from "../support/logs";
import { createHttpCaller, expectOk } from "../support/server";
import { createFakeOsUser } from "../support/service";

const DOMAIN = `gui/${userInfo().uid}`;
const SYSTEMS = [
  {
    platform: "darwin",
    place: "Library/LaunchAgents/local.docket.plist",
    starts: (file: string) => [`enable ${DOMAIN}/local.docket`, `bootstrap ${DOMAIN} ${file}`],
    stops: [`bootout ${DOMAIN}/local.docket`],
  },
  {
    platform: "linux",
    place: ".config/systemd/user/docket.service",
    starts: () => ["--user daemon-reload", "--user enable docket.service", "--user restart docket.service"],
    stops: ["--user disable --now docket.service", "--user daemon-reload"],
  },
] as const;

const holdPort = () => listenOnLoopback(0, (_, response) => response.end());

async function freePort(): Promise<string> {
  const held = await holdPort();
  await held.close();
  return String(held.port);
}

describe.each(SYSTEMS)("on $platform", ({ platform, place, starts, stops }) => {
  test("a service is installed, installed anew and removed, and the ledger stays", async () => {
    const user = createFakeOsUser(platform);
    const file = path.join(user.HOME, place);
    const port = await freePort();
    const shown = user.service("install", "--print", "--port", port).stdout;
    expect(user.json("status").state).toBe("not_installed");
    expect([readdirSync(user.HOME), user.orders()]).toEqual([[], []]);

    const first = user.json("install", "--port", port);
    expect(first).toMatchObject({ state: "running", url: `http://localhost:${port}`, file });
    expect(readFileSync(file, "utf8")).toBe(shown);
    expect(user.orders()).toEqual(starts(file));
    expect((await expectOk(createHttpCaller(first.url)("GET", "/health"))).status).toBe("ok");
    expect(user.service("status").stdout).toContain(`running as a service at ${first.url}`);
    // No sign-in link, since this file is kept.
    expect(readFileSync(path.join(first.logs, "service.out"), "utf8")).toBe(
      `Docket is running at ${first.url}\n`,
    );

    const second = user.json("install");
    expect(second).toMatchObject({ state: "running", url: first.url });
    expect(second.pid).not.toBe(first.pid);

    expect(user.service("uninstall").stdout).toContain(`Your data is still in ${first.home}.`);
    expect(user.orders().slice(-stops.length)).toEqual(stops);
    expect([existsSync(file), user.jobIsRunning()]).toEqual([false, false]);
    expect(existsSync(path.join(first.home, "ledger.db"))).toBe(true);
    expect(readLogLines(first.logs).filter(({ event }) => event === "stopped")).toHaveLength(2);
    expect(user.json("uninstall").removed).toBe(false);
  });

  test("a manager that refuses is quoted, one that is missing is named, and no file is left", () => {
    const user = createFakeOsUser(platform);
    user.refuse("enable");
    expect(user.service("install")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/enable .*` failed: Not for this user/),
    });
    expect(existsSync(path.join(user.HOME, place))).toBe(false);

    rmSync(user.program);
    expect(user.service("install")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`There is no ${path.basename(user.program)} on the PATH`),
    });
    expect(existsSync(path.join(user.HOME, place))).toBe(false);
  });

  test("a service that cannot start says why, and leaves for another try once the cause is gone", async () => {
    const user = createFakeOsUser(platform);
    const held = await holdPort();
    const releasePort = () => held.close();
    onTestFinished(releasePort);
    expect(user.service("install", "--port", String(held.port))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`cannot start. Port ${held.port} is in use`),
    });
    expect(user.json("status").state).toBe("cannot_start");

    await releasePort();
    await expect.poll(user.jobIsRunning, { timeout: 100_000 }).toBe(false);
    expect(user.json("status").state).toBe("stopped");
  });

  test("another home has a service of its own", () => {
    const user = createFakeOsUser(platform);
    const { file, text } = user.json("install", "--print", "--home", "/elsewhere");
    expect(path.basename(file)).toMatch(/docket-[\da-f]{8}\./);
    expect(text).toContain("/elsewhere/logs/service.out");
  });
});
