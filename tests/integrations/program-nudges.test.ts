import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createNudgeAdapter } from "@/lib/integrations/nudges";
import { createCommandNudgeAdapter } from "@/lib/integrations/nudges/command";
import { createDesktopNudgeAdapter } from "@/lib/integrations/nudges/desktop";
import { installFakeOsascript } from "../support/osascript";
import { HOSTILE, NOTICE, scratch, setEnv, SOON_MS } from "./samples";

const SENT = { outcome: "sent" };
const shell = (script: string, ...args: string[]) => ({ command: ["/bin/sh", "-c", script, ...args] });

/** A program, alone in its folder, that notes what it was given. */
function recorder(name: string) {
  const folder = scratch();
  const [program, notes] = [path.join(folder, name), path.join(folder, "given.json")];
  const source = `#!/usr/bin/env node
    const fs = require("node:fs");
    const given = { args: process.argv.slice(2), input: fs.readFileSync(0, "utf8"), env: Object.keys(process.env) };
    fs.writeFileSync(${JSON.stringify(notes)}, JSON.stringify(given));`;
  writeFileSync(program, source, { mode: 0o755 });
  setEnv("PATH", [folder, path.dirname(process.execPath)].join(path.delimiter));
  return {
    folder,
    program,
    given: () => (existsSync(notes) ? JSON.parse(readFileSync(notes, "utf8")) : undefined),
  };
}

describe("a command", () => {
  test("it gets its own arguments as typed, and the notice as one line on standard input", async () => {
    const { folder, program, given } = recorder("tell me");
    setEnv("HOME", folder);
    const args = ["--to", "$HOME; *"];
    const adapter = createNudgeAdapter("command", { command: ["~/tell me", ...args] });
    const notice = { ...NOTICE, title: HOSTILE, message: `\0${HOSTILE}` };
    expect(adapter.render(notice)).toEqual({ program, args, input: notice });
    expect(await adapter.verify()).toBeUndefined();
    expect(given()).toBeUndefined();

    expect(await adapter.send(notice)).toEqual(SENT);
    expect(given()).toMatchObject({ args, input: `${JSON.stringify(notice)}\n` });
  });

  test("it gets the owner's environment without Docket's credentials", async () => {
    const { given } = recorder("tell");
    setEnv("DOCKET_TOKEN", "hush");
    setEnv("LINEAR_API_KEY", "hush");
    setEnv("GATEWAY_ROOM", "kitchen");
    await createNudgeAdapter("command", { command: ["tell"] }).send(NOTICE);
    expect(given().env).toContain("GATEWAY_ROOM");
    expect(given().env).not.toContain("DOCKET_TOKEN");
    expect(given().env).not.toContain("LINEAR_API_KEY");
  });

  test.each([
    ["echo first >&2; echo No such room >&2; exit 3", "failed", "sh exited with status 3: No such room"],
    ["exit 124", "unknown", "sh exited with status 124."],
    ["exit 137", "unknown", "sh exited with status 137."],
    ["kill -9 $$", "unknown", "sh was killed before it finished."],
  ])("%j is %s", async (script, outcome, reason) => {
    expect(await createNudgeAdapter("command", shell(script)).send(NOTICE)).toEqual({ outcome, reason });
  });

  test("one that is missing, is a folder or may not be run is a sure failure", async () => {
    const folder = scratch();
    writeFileSync(path.join(folder, "plain"), "");
    for (const command of [[path.join(folder, "missing")], [folder], [path.join(folder, "plain")], []]) {
      const adapter = createNudgeAdapter("command", { command });
      expect(await adapter.verify()).toMatch(/^There is no program/);
      expect(await adapter.send(NOTICE)).toEqual({
        outcome: "failed",
        reason: expect.stringMatching(/not be started/),
      });
    }
  });

  test("one that hangs is stopped, and is unknown", async () => {
    expect(await createCommandNudgeAdapter(shell("sleep 600 & wait"), SOON_MS).send(NOTICE)).toEqual({
      outcome: "unknown",
      reason: "sh timed out and was stopped.",
    });
  });

  test("it may ignore its input, say a great deal, and leave something running", async () => {
    const pidFile = path.join(scratch(), "pid");
    const adapter = createNudgeAdapter(
      "command",
      shell('head -c 1000000 /dev/zero; sleep 600 & echo $! > "$0"', pidFile),
    );
    const sending = await adapter.send({ ...NOTICE, message: "x".repeat(1_000_000) });
    const pid = Number(readFileSync(pidFile, "utf8"));
    onTestFinished(() => void process.kill(pid));
    expect(sending).toEqual(SENT);
  });
});

describe("the desktop", () => {
  test("on macOS, text reaches the notification as it is, through a script that never changes", async () => {
    const mac = installFakeOsascript(scratch());
    setEnv("PATH", mac.PATH);
    const adapter = createDesktopNudgeAdapter("darwin");
    const hostile = { title: `-e ${HOSTILE}`, message: HOSTILE };
    expect(await adapter.verify()).toBeUndefined();
    for (const notice of [NOTICE, { ...NOTICE, ...hostile }])
      expect(await adapter.send(notice)).toEqual({ outcome: "unconfirmed" });
    const { notifications, calls } = mac.state();
    expect(notifications).toEqual([adapter.render(NOTICE), hostile]);
    expect(calls[1]!.script).toBe(calls[0]!.script);
  });

  test("on Linux, text is neither an option, an escape nor markup", async () => {
    const { given } = recorder("notify-send");
    const adapter = createDesktopNudgeAdapter("linux");
    const notice = { ...NOTICE, title: "--help\0", message: "<b>R&D</b> in C:\\new $(echo a)" };
    const args = [
      "--app-name=Docket",
      "--",
      "--help",
      `&lt;b&gt;R&amp;D&lt;/b&gt; in C:\\\\new $(echo a)\n${NOTICE.url}`,
    ];
    expect(adapter.render(notice)).toEqual({ program: "notify-send", args });
    expect(await adapter.send(notice)).toEqual(SENT);
    expect(given().args).toEqual(args);
  });

  test("without its program, it names it and fails", async () => {
    setEnv("PATH", scratch());
    const adapter = createNudgeAdapter("desktop", {});
    expect(await adapter.verify()).toMatch(/no program "(notify-send|osascript)"/);
    expect((await adapter.send(NOTICE)).outcome).toBe("failed");
  });
});
