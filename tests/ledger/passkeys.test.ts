import { expect, test } from "vitest";
import { DAY_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { verifyHistory } from "@/lib/ledger/history/verify";
import { createFakeAuthenticator, expectPasskeyChallenge, enrolFakePasskey } from "../support/authenticator";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { restoreAndRestart } from "../support/backups";
import { serialiseLedger } from "../support/invariants";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

const DEPLOY = { reviewGate: "human_before_effect", allowedEffects: ["deploy"] };

async function deskWithPasskey() {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const editor = await app.person("Editor");
  const passkey = await enrolFakePasskey(app.owner);
  app.advanceClock(1);
  const ask = async (target = "staging") => {
    const claim = await ant("claimTask", { id: await createReadyTask(app.owner, DEPLOY) });
    const { id } = await ant("requestEffect", {
      id: claim.id,
      effect: "deploy",
      target,
      summary: "Version 2",
    });
    return { id, decision: "approve" };
  };
  return { ...app, ...passkey, ownersKey: app.key, ant, editor, ask };
}

test("once enrolled, whatever approves or gives power needs the passkey, and changes nothing without it", async () => {
  const { owner, ant, editor, ask, signed, id, sqlite } = await deskWithPasskey();
  const submission = await claimAndSubmit(ant, await createReadyTask(owner, { reviewGate: "human" }));
  const task = await createReadyTask(owner, { reviewGate: "human", sensitivity: "private" });
  await owner("updateSettings", { folderRules: { Health: "restricted" } });
  await owner("createTask", { title: "The door code is 481516" });

  const calls = [
    ["decideEffect", await ask()],
    [
      "reviewSubmission",
      { id: submission.id, decision: "approve", evidenceIds: [submission.evidence[0].id] },
    ],
    ["updateTask", { id: task, reviewGate: "peer" }],
    ["updateTask", { id: task, sensitivity: "normal" }],
    ["addAgent", { name: "Bee", role: "worker" }],
    ["addPerson", { name: "Guest", role: "reviewer" }],
    ["createSignInLink", { name: editor.id }],
    ["replaceToken", { id: ant.id }],
    ["updateParticipant", { id: ant.id, seesPrivate: true }],
    ["updateParticipant", { id: ant.id, role: "operator" }],
    ["issueGrant", { holderId: ant.id, actions: ["claimTask"] }],
    ["updateSettings", { folderRules: {} }],
    ["updateSettings", { ownEffects: { water_plants: "low" } }],
    ["eraseText", { text: "481516" }],
    [
      "enrolPasskey",
      { label: "Phone", registration: createFakeAuthenticator().create(await owner("getPasskeyOptions")) },
    ],
    ["removePasskey", { id }],
  ] as const;
  for (const [name, input] of calls) {
    const before = serialiseLedger(sqlite());
    await expectPasskeyChallenge(owner, name, input);
    expect(serialiseLedger(sqlite()), name).toBe(before);
    await signed(name, input);
  }
  expect((await owner("getTask", { id: submission.taskId })).reviews[0].authenticatedBy).toBe("passkey");
  expect((await owner("getEffect", { id: calls[0][1].id })).authenticatedBy).toBe("passkey");
  expect((await owner("listRefusals")).items).toEqual([]);
});

test("declining, tightening and everyday work do not ask for it; undoing a tightening does", async () => {
  const { owner, ant, ask } = await deskWithPasskey();
  await owner("decideEffect", { ...(await ask()), decision: "decline" });
  await postReview(
    owner,
    await claimAndSubmit(ant, await createReadyTask(owner, { reviewGate: "human" })),
    "request_changes",
  );
  expect(
    (await postReview(owner, await claimAndSubmit(ant, await createReadyTask(owner)))).authenticatedBy,
  ).toBe("session");
  await owner("updateTask", {
    id: (await owner("createTask", { title: "Look it up" })).id,
    template: "research",
  });
  await owner("updateTask", { id: await createReadyTask(owner), reviewGate: "human" });
  expect(await expectPasskeyChallenge(owner, "undoChange", { id: owner.change })).toHaveProperty("challenge");
});

test("a program that has the owner's key, or signs in with it, gains no power", async () => {
  const { ownersKey, signIn, ask, owner } = await deskWithPasskey();
  expect(await getRefusalCode(ownersKey("addAgent", { name: "Mole", role: "reviewer" }))).toBe(
    "human_required",
  );
  expect(await getRefusalCode(ownersKey("createSignInLink", { name: "Editor" }))).toBe("human_required");

  const intruder = await signIn();
  const registration = createFakeAuthenticator().create(await intruder("getPasskeyOptions"));
  expect(await getRefusalCode(intruder("enrolPasskey", { label: "Mine", registration }))).toBe(
    "human_required",
  );
  expect(await getRefusalCode(intruder("decideEffect", await ask()))).toBe("human_required");
  expect((await owner("listPasskeys")).total).toBe(1);
});

test("an assertion serves one request, once, briefly, from one origin and one sign-in", async () => {
  const { owner, ant, key, ask, advanceClock: pass, sqlite, signIn } = await deskWithPasskey();
  const [first, second] = [await ask(), await ask("production")];
  const grant = { holderId: ant.id, actions: ["getTask"] };
  const used = key.get(await expectPasskeyChallenge(owner, "issueGrant", grant));
  await owner("issueGrant", grant, { assertion: used });
  const challenge = await expectPasskeyChallenge(owner, "decideEffect", first);
  const elsewhere = await signIn();

  const before = serialiseLedger(sqlite());
  const tries = [
    () => owner("issueGrant", grant, { assertion: used }),
    () => owner("decideEffect", second, { assertion: key.get(challenge) }),
    () => elsewhere("decideEffect", first, { assertion: key.get(challenge) }),
    () => owner("decideEffect", first, { assertion: key.get(challenge, { from: "http://localhost:3000" }) }),
    () => owner("decideEffect", first, { assertion: key.get(challenge, { flags: 0x01 }) }),
    () => owner("decideEffect", first, { assertion: createFakeAuthenticator().get(challenge) }),
    () => owner("decideEffect", first, { assertion: "null" }),
    () => (pass(5 * MINUTE_SECONDS), owner("decideEffect", first, { assertion: key.get(challenge) })),
  ];
  for (const attempt of tries) {
    const { code, facts } = await expectRefusal(attempt());
    expect([code, facts]).toEqual(["human_required", undefined]);
  }
  expect(serialiseLedger(sqlite())).toBe(before);
  const { items } = await owner("listRefusals");
  expect(items.reduce((sum: number, { times }: any) => sum + times, 0)).toBe(tries.length);
});

test("an approval is for the task as it stood when the passkey was touched", async () => {
  const { owner, ant, key } = await deskWithPasskey();
  const { id, taskId, evidence } = await claimAndSubmit(
    ant,
    await createReadyTask(owner, { reviewGate: "human" }),
  );
  const approval = { id, decision: "approve", evidenceIds: [evidence[0].id] };
  const assertion = key.get(await expectPasskeyChallenge(owner, "reviewSubmission", approval));
  await owner("updateTask", { id: taskId, title: "Something else" });
  expect(await getRefusalCode(owner("reviewSubmission", approval, { assertion }))).toBe("human_required");
});

test("a lost passkey ends a day after it is reported, unless it is used to say otherwise", async () => {
  const { owner, signed, signIn, advanceClock: pass, ask } = await deskWithPasskey();
  const other = await signIn();
  const { endsAt } = await other("startRecovery");
  expect((await owner("getMe")).passkeysEndAt).toBe(endsAt);
  expect(JSON.stringify(await other("getCatchUp"))).toContain("reported their passkeys lost");
  await signed("cancelRecovery");
  pass(DAY_SECONDS);
  expect(await owner("getMe")).toMatchObject({ hasPasskey: true, passkeysEndAt: null });

  await owner("startRecovery");
  pass(DAY_SECONDS - 1);
  const request = await ask();
  expect(await getRefusalCode(owner("decideEffect", request))).toBe("human_required");
  pass(1);
  expect((await owner("decideEffect", request)).authenticatedBy).toBe("session");
  expect((await owner("listPasskeys")).items[0].state).toBe("lost");
  await enrolFakePasskey(owner);
});

test.each([
  [
    "a changed statement",
    "drop trigger assertions_no_update; update assertions set statement = replace(statement, 'decideEffect', 'other')",
    /signature/,
  ],
  ["a removed signature", "drop trigger assertions_no_delete; delete from assertions", /lacks/],
  [
    "an approval written by hand",
    "update effects set state = 'approved', decided_by = (select participant_id from passkeys), decided_at = requested_at, expires_at = '2030', authenticated_by = 'session' where state = 'pending'",
    /lacks/,
  ],
  [
    "a reworded event",
    "drop trigger events_no_update; update events set payload = json_object('reason', 'None') where position = 3",
    /event 3 says/,
  ],
  [
    "an event given to somebody else",
    "drop trigger events_no_update; update events set actor_id = 'docket' where type = 'effect.approved'",
    /does not follow/,
  ],
  ["a removed event", "drop trigger events_no_delete; delete from events where position = 3", /missing/],
])("verifying finds %s", async (_, tampering, problem) => {
  const { signed, ask, runtime, sqlite } = await deskWithPasskey();
  await signed("decideEffect", await ask());
  await ask("production");
  expect(await verifyHistory(runtime().ledger.db)).toMatchObject({ assertions: 1, problems: [] });
  sqlite().exec(tampering);
  expect((await verifyHistory(runtime().ledger.db)).problems.join()).toMatch(problem);
});

test("a clock that is set back revives no removed passkey, and a lost one still ends in a day", async () => {
  const app = await openTestApp();
  app.advanceClock(365 * DAY_SECONDS);
  const owner = await app.signIn();
  const removed = await enrolFakePasskey(owner);
  await removed.signed("removePasskey", { id: removed.id });
  await enrolFakePasskey(owner);
  await owner("startRecovery");
  const states = async () => (await owner("listPasskeys")).items.map(({ state }: any) => state);

  app.advanceClock(-365 * DAY_SECONDS);
  expect(await states()).toEqual(["removed", "ending"]);
  await owner("createTask", { title: "Any change" });
  app.advanceClock(DAY_SECONDS - 1);
  expect(await states()).toEqual(["removed", "ending"]);
  app.advanceClock(1);
  expect(await states()).toEqual(["removed", "lost"]);
});

test.each([
  ["removed", "removed"],
  ["lost", "removed"],
  ["lost and found", "live"],
])("after a restore, a passkey that was %s since the backup is %s", async (fate, state) => {
  const app = await openTestApp();
  const { id, signed } = await enrolFakePasskey(app.owner);
  const backup = await app.owner("takeBackup");
  await (fate === "removed" ? signed("removePasskey", { id }) : app.owner("startRecovery"));
  if (fate === "lost and found") await signed("cancelRecovery");
  app.advanceClock(2 * DAY_SECONDS);

  await restoreAndRestart(app, backup.path);
  expect((await app.owner("listPasskeys")).items).toMatchObject([{ id, state }]);
});
