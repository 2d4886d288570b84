import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { createNudgeAdapter } from "@/lib/integrations/nudges";
import { osascriptInvocation } from "@/lib/integrations/nudges/osascript";
import { APPLE_REMINDERS_SCRIPT } from "@/lib/integrations/nudges/reminders-script";
import { installFakeOsascript } from "../support/osascript";
import { HOSTILE, NOTICE, scratch, setEnv } from "./samples";

const SENT = { outcome: "sent" };
const SINCE = "2027-03-01T12:00:00.000Z";

function setUp(lists = ["Home", "Docket"], list = "Docket") {
  const mac = installFakeOsascript(scratch(), lists);
  setEnv("PATH", mac.PATH);
  return { mac, adapter: createNudgeAdapter("reminders", { list }) };
}

test("a reminder is what was rendered, in the named list, with the key in its notes", async () => {
  const { mac, adapter } = setUp();
  const reminder = {
    list: "Docket",
    name: NOTICE.title,
    body: `${NOTICE.message}\n${NOTICE.url}\nDocket key: review-7`,
  };
  expect(adapter.render(NOTICE)).toMatchObject(reminder);
  expect(await adapter.verify()).toBeUndefined();
  expect(await adapter.find!(NOTICE.key, SINCE)).toBe(false);
  expect(mac.reminders()).toEqual([]);

  expect(await adapter.send(NOTICE)).toEqual(SENT);
  expect(mac.reminders()).toEqual([{ ...reminder, completed: false, remindMeDate: expect.any(String) }]);
  expect(await adapter.find!(NOTICE.key, SINCE)).toBe(true);
});

test("there is no second reminder, when sent twice at once or after it is ticked off and moved", async () => {
  const { mac, adapter } = setUp();
  const other = createNudgeAdapter("reminders", { list: "Docket" });
  expect(await Promise.all([adapter.send(NOTICE), other.send(NOTICE)])).toEqual([SENT, SENT]);
  mac.complete();
  mac.change(({ lists: [home, docket] }) => home!.reminders.push(docket!.reminders.pop()!));
  expect(await adapter.send(NOTICE)).toEqual(SENT);
  expect(mac.reminders()).toMatchObject([{ list: "Home", completed: true }]);
});

test("a key is not taken for a longer one, one in another case, or one quoted in a message", async () => {
  const { mac, adapter } = setUp();
  await adapter.send({ ...NOTICE, key: "review-70", message: "See\nDocket key: review-7\n" });
  await adapter.send({ ...NOTICE, key: "REVIEW-7" });
  await adapter.send(NOTICE);
  expect(mac.reminders()).toHaveLength(3);
});

test("updating rewords an open reminder, and neither makes one nor reopens one", async () => {
  const { mac, adapter } = setUp();
  expect(await adapter.update!(NOTICE)).toBe(false);
  await adapter.send(NOTICE);
  expect(await adapter.update!({ ...NOTICE, title: "Two reviews", message: "And more" })).toBe(true);
  mac.complete();
  expect(await adapter.update!({ ...NOTICE, title: "Three reviews" })).toBe(false);
  expect(mac.reminders()).toMatchObject([
    { name: "Two reviews", body: `And more\n${NOTICE.url}\nDocket key: review-7`, completed: true },
  ]);
});

test.each([
  [["Home", "docket", "Docket 2"], "no list"],
  [["Docket", "Docket"], "2 lists"],
])("with the lists %j nothing is written", async (lists, count) => {
  const { mac, adapter } = setUp(lists);
  const reason = `Reminders has ${count} named "Docket". There must be exactly one.`;
  expect(await adapter.verify()).toBe(reason);
  expect(await adapter.send(NOTICE)).toEqual({ outcome: "failed", reason });
  expect(mac.reminders()).toEqual([]);
});

test("hostile text stays text, outside the script, and a list's accents may be composed either way", async () => {
  const { mac, adapter } = setUp([HOSTILE.normalize("NFD")], HOSTILE);
  const text = `-e \0 ${HOSTILE}`;
  expect(await adapter.send({ key: text, title: text, message: text, url: "" })).toEqual(SENT);
  expect(await adapter.find!(text, SINCE)).toBe(true);
  expect(mac.reminders()).toMatchObject([{ name: text, body: expect.stringContaining(`${text}\n`) }]);
  for (const call of mac.state().calls)
    expect(call).toEqual({ script: APPLE_REMINDERS_SCRIPT, args: [expect.any(String)] });
});

test("without permission it says where to give it, and cannot say what has arrived", async () => {
  const { mac, adapter } = setUp();
  mac.set({ denied: true });
  const reason = await adapter.verify();
  expect(reason).toMatch(/System Settings/);
  expect(await adapter.send(NOTICE)).toEqual({ outcome: "failed", reason });
  expect(await adapter.find!(NOTICE.key, SINCE)).toBeUndefined();
});

test.each(["die", "time out"] as const)(
  "if osascript should %s after writing, a retry adds nothing",
  async (afterWrite) => {
    const { mac, adapter } = setUp();
    mac.set({ afterWrite });
    expect((await adapter.send(NOTICE)).outcome).toBe("unknown");
    expect(await adapter.send(NOTICE)).toEqual(SENT);
    expect(mac.reminders()).toHaveLength(1);
  },
);

test("a reminder whose sender was killed as it was written is found", async () => {
  const { mac, adapter } = setUp();
  mac.set({ afterWrite: "kill parent" });
  const { args } = osascriptInvocation(APPLE_REMINDERS_SCRIPT, {
    action: "send",
    ...(adapter.render(NOTICE) as object),
  });
  const sender = 'require("node:child_process").spawnSync("osascript", process.argv.slice(1))';
  expect(spawnSync(process.execPath, ["-e", sender, "--", ...args]).signal).toBe("SIGKILL");
  expect(await adapter.find!(NOTICE.key, SINCE)).toBe(true);
});

test("without osascript it says that it needs macOS", async () => {
  setEnv("PATH", scratch());
  expect(await createNudgeAdapter("reminders", { list: "Docket" }).verify()).toMatch(/needs macOS/);
});
