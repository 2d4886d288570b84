import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addSeconds, DAY, HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import type { Delivery } from "@/lib/domain/nudges/delivery";
import { type Nudge, NUDGE_KINDS } from "@/lib/domain/nudges/nudge";
import { planSending } from "@/lib/domain/nudges/plan";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { ntfyStandIn } from "../support/ntfy";
import { osascriptStandIn } from "../support/osascript";
import { ready, review, work } from "../support/work";

/** Monday at 09:00, with only the named kinds of nudge, and one adapter turned on. */
async function nudging(name: "ntfy" | "webhook" | "reminders", settings = {}) {
  const desk = await openDesk();
  const ntfy = await ntfyStandIn({ now: () => Date.parse(desk.now()) });
  onTestFinished(ntfy.close);
  const mac = osascriptStandIn(path.join(desk.folder, "bin"));
  vi.stubEnv("PATH", mac.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const destination = {
    ntfy: { server: ntfy.server, topic: ntfy.topic },
    webhook: { url: ntfy.webhook },
    reminders: { list: "Docket" },
  }[name];
  const turn = (live: boolean) =>
    desk.owner("updateSettings", { adapters: { [name]: { ...destination, live } } });
  await desk.owner("updateSettings", { nudgeKinds: ["review"], ...settings });
  await turn(false);
  await turn(true);
  const ant = await desk.agent("Ant");
  return {
    desk,
    owner: desk.owner,
    ntfy,
    mac,
    ant,
    turn,
    submit: async (more = {}) => work(ant, await ready(desk.owner, { reviewGate: "human", ...more })),
    run: async (how = {}): Promise<string[]> =>
      (await desk.key("runNudges", how)).items.map(({ result }: any) => result),
    findings: async () =>
      (await desk.owner("listFindings")).items.flatMap(({ rule }: any) =>
        rule.startsWith("nudge") ? rule : [],
      ),
    said: () => ntfy.messages.map(({ title, message }) => `${title}: ${message}`),
  };
}

test("there is no adapter until one is set up, and each starts in dry run with the exact payload", async () => {
  const { owner, ntfy, submit, run, turn } = await nudging("ntfy");
  await submit();
  await owner("updateSettings", { adapters: {} });
  expect(await run()).toEqual([]);
  expect((await refusal(turn(true))).detail).toContain("starts in dry run");
  await turn(false);
  const [dry] = (await owner("runNudges")).items;
  expect([dry.result, (await owner("testAdapter", { id: "ntfy" })).result, ntfy.messages]).toEqual([
    "skipped",
    "skipped",
    [],
  ]);
  await turn(true);
  expect([await run({ dryRun: true }), ntfy.messages]).toEqual([["skipped"], []]);
  expect((await owner("runNudges")).items).toEqual([{ ...dry, result: "created", reason: null }]);
  expect(ntfy.messages).toMatchObject([dry.payload.body]);
});

test("each cause gives exactly one nudge, however often it runs and across a restart", async () => {
  const { desk, owner, ant, submit, run, said } = await nudging("ntfy", { nudgeKinds: NUDGE_KINDS });
  const once = async () => {
    await Promise.all([run(), run()]);
    await desk.restart();
    await run();
  };
  await owner("markSeen");
  const submission = await submit();
  await work(ant, await ready(owner, { title: "For a peer" }));
  await once();
  await review(owner, submission);
  const { id } = await ant("claimTask", {
    id: await ready(owner, {
      title: "Deploy",
      executionMode: "approval_required",
      reviewGate: "human_before_effect",
      riskLevel: "high",
      allowedEffects: ["deploy"],
      requiredEvidence: ["readback"],
    }),
  });
  await ant("requestEffect", { id, effect: "deploy", target: "site", summary: "Now" });
  await once();
  await ant("releaseClaim", { id, reason: "Tired" });
  await once();
  await owner("createTask", { title: "Tax", dueOn: "2027-03-03", dueKind: "hard" });
  await owner("createTask", { title: "Soft", dueOn: "2027-03-03" });
  await owner("moveTask", {
    id: (await owner("createTask", { title: "Joiner" })).id,
    to: "waiting",
    wait: { on: "a quote", chaseOn: "2027-03-03" },
  });
  for (const hours of [22, 1, 1, 23, 1]) {
    desk.pass(hours * HOUR);
    await once();
  }
  expect(said()).toEqual([
    "Waiting for review: T-1 Count the spoons",
    "An agent asks for approval: T-3 Deploy",
    "Handed off: T-3 Deploy",
    "Waiting for review: T-2 For a peer",
    "Hard deadline on Wed 3 Mar 2027: T-4 Tax",
    "Your catch-up is ready: Your catch-up is ready",
    "Time to chase: T-6 Joiner",
    "Your catch-up is ready: Your catch-up is ready",
  ]);
});

test("a payload says less the more sensitive the work, and holds no vault path", async () => {
  const { desk, owner, run, ntfy } = await nudging("webhook", { nudgeKinds: ["deadline"] });
  const due = { dueOn: "2027-03-01", dueKind: "hard" };
  await owner("createTask", { ...due, title: "Read [[Health/Scan]] and Money/Tax/2026.md" });
  for (const sensitivity of ["private", "restricted"])
    await owner("createTask", { ...due, title: "Marker", sensitivity });
  await run();
  expect(ntfy.hooks.map(({ json: { message, url } }) => `${message} ${url}`)).toEqual([
    "T-1 Read Scan and 2026 http://localhost:4870/t/T-1",
    "T-2 needs your attention http://localhost:4870/t/T-2",
    "Something needs your attention http://localhost:4870",
  ]);
  for (const sensitivity of SENSITIVITIES)
    await owner("createTask", { ...due, title: sensitivity === "normal" ? "Bins" : "Marker", sensitivity });
  desk.pass(1);
  await run();
  expect(ntfy.hooks[3]!.json.message).toBe(
    "Hard deadline on Mon 1 Mar 2027: T-4 Bins\nT-5 needs your attention\nSomething needs your attention",
  );
});

test("quiet hours hold nudges, drop those whose cause has gone, and merge the rest", async () => {
  const { desk, owner, submit, run, said } = await nudging("ntfy", {
    quietHours: { from: "22:00", to: "10:00" },
  });
  const [handled] = [await submit(), await submit(), await submit()];
  expect([await run(), said()]).toEqual([["skipped", "skipped", "skipped"], []]);
  await review(owner, handled);
  desk.pass(HOUR);
  expect([await run(), await run()]).toEqual([["created"], ["skipped", "skipped"]]);
  expect(said()).toEqual([expect.stringMatching(/^Several things need you: .*T-2.*\n.*T-3[^\n]*$/)]);
  expect((await owner("getMetrics", { weeks: 1 })).weeks).toMatchObject([
    { nudgesSent: 2, nudgesSuppressed: 1 },
  ]);
});

test("an open board holds a nudge for ten minutes", () => {
  const createdAt = "2027-03-01T09:00:00.000Z";
  const sent = (minutes: number, boardOpen: boolean) =>
    planSending([{ key: "a" } as Nudge], () => ({ state: "held", createdAt }) as Delivery, {
      now: addSeconds(createdAt, minutes * MINUTE),
      quiet: false,
      boardOpen,
    }).send.length;
  expect([sent(9, true), sent(10, true), sent(1, false)]).toEqual([0, 1, 1]);
});

test("failures back off, show as a finding, stop after six, and can be sent again", async () => {
  const { desk, owner, ntfy, submit, run, findings } = await nudging("webhook");
  await submit();
  ntfy.always("throttle");
  const triedAt = [];
  for (let minute = 0; minute < 400; minute++, desk.pass(MINUTE)) {
    const before = ntfy.requests.length;
    await run();
    if (ntfy.requests.length > before) triedAt.push(minute);
  }
  expect([triedAt, await findings()]).toEqual([[0, 1, 5, 21, 85, 341], ["nudge_failed"]]);
  ntfy.always("answer");
  const [{ id, state }] = (await owner("listDeliveries")).items;
  expect([state, await run()]).toEqual(["abandoned", ["error"]]);
  await owner("decideDelivery", { id, decision: "resend" });
  expect([await run(), await findings(), ntfy.hooks.length]).toEqual([["created"], [], 1]);
});

test("a send with an unknown outcome is looked up, and not repeated", async () => {
  const { ntfy, submit, run, findings } = await nudging("ntfy");
  await submit();
  ntfy.next("accept and drop");
  expect([await run(), await run(), await findings(), ntfy.messages.length]).toEqual([
    ["error"],
    ["skipped"],
    [],
    1,
  ]);
});

test("where it cannot be looked up, it is left for the owner", async () => {
  const { desk, owner, ntfy, submit, run, findings } = await nudging("webhook");
  await submit();
  ntfy.next("accept and drop");
  await run();
  desk.pass(DAY);
  expect([await run(), await findings(), ntfy.hooks.length]).toEqual([["error"], ["nudge_unknown"], 1]);
  const [{ id }] = (await owner("listDeliveries", { state: "unknown" })).items;
  await owner("decideDelivery", { id, decision: "leave" });
  expect([await run(), await findings(), ntfy.hooks.length]).toEqual([["skipped"], [], 1]);
  expect(await refusedAs(owner("decideDelivery", { id, decision: "resend" }))).toBe("illegal_transition");
});

test("a reminder follows its task's words, and completing it changes no task and makes no other", async () => {
  const { owner, mac, submit, run } = await nudging("reminders");
  await submit();
  await run();
  await owner("updateTask", { id: "T-1", sensitivity: "restricted" });
  expect([await run(), await run()]).toEqual([["updated"], ["skipped"]]);
  expect(JSON.stringify(mac.reminders())).not.toContain("spoons");
  const state = async () => [await owner("getTask", { id: "T-1" }), await owner("listEvents")];
  const before = await state();
  mac.complete();
  expect([await run(), await state(), mac.reminders().length]).toEqual([["skipped"], before, 1]);
});

test("nothing is written unless exactly one list matches, and a test that works clears the finding", async () => {
  const { owner, mac, submit, run, findings } = await nudging("reminders");
  mac.change(({ lists }) => lists.push({ name: "Docket", reminders: [] }));
  await submit();
  expect([await run(), mac.reminders(), await findings()]).toEqual([["error"], [], ["nudge_failed"]]);
  mac.change(({ lists }) => lists.pop());
  expect([(await owner("testAdapter", { id: "reminders" })).result, await findings()]).toEqual([
    "created",
    [],
  ]);
});
