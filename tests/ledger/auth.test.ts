import { expect, test } from "vitest";
import { DAY_SECONDS, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { READY_TASK_INPUT, createReadyTask, claimAndSubmit } from "../support/work";

test("a sign-in link works once, and not for long", async () => {
  const app = await openTestApp();
  const [used, old] = [await app.key("createSignInLink"), await app.key("createSignInLink")];
  expect(await getRefusalCode(app.withToken(used.code)("getMe"))).toBe("unauthenticated");
  await app.nobody("signIn", { code: used.code });
  expect(await getRefusalCode(app.nobody("signIn", { code: used.code }))).toBe("unauthenticated");
  app.advanceClock(10 * MINUTE_SECONDS);
  expect(await getRefusalCode(app.nobody("signIn", { code: old.code }))).toBe("unauthenticated");
});

test("a sign-in ends after thirty days of disuse, or when it is ended", async () => {
  const app = await openTestApp();
  const editor = await app.person("Editor");
  for (const use of ["getMe", "markSeen", "getMe"] as const) {
    app.advanceClock(29 * DAY_SECONDS);
    await editor(use);
  }
  expect(await getRefusalCode(app.owner("getMe"))).toBe("unauthenticated");
  await editor("endSignIn", { id: (await editor("listSignIns")).items[0].id });
  expect(await getRefusalCode(editor("getMe"))).toBe("unauthenticated");
});

test("a replaced token stops working, and its agent keeps its claim", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const { id } = await ant("claimTask", { id: await createReadyTask(app.owner) });
  const { token } = await app.owner("replaceToken", { id: ant.id });
  expect(await getRefusalCode(ant("heartbeat", { id }))).toBe("unauthenticated");
  expect((await app.withToken(token)("heartbeat", { id })).holder.id).toBe(ant.id);
});

test("a paused agent gets no claims, and a retired one nothing at all", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  await createReadyTask(app.owner);
  await app.owner("updateParticipant", { id: ant.id, paused: true });
  expect(await getRefusalCode(ant("claimNext"))).toBe("not_eligible");
  await app.owner("retireParticipant", { id: ant.id });
  expect(await getRefusalCode(ant("getMe"))).toBe("unauthenticated");
  expect((await app.owner("listGrants")).items[1]).toMatchObject({
    holderId: ant.id,
    revokedAt: app.now(),
  });
  expect((await app.agent("Ant")).id).not.toBe(ant.id);
});

test("work that is too sensitive for an agent does not exist for it", async () => {
  const app = await openTestApp({ notes: { "Teeth.md": "Floss" } });
  const { owner } = app;
  const ant = await app.agent("Ant");
  const reads = async () =>
    Promise.all([
      ...(
        [
          "listCases",
          "listTasks",
          "listLeases",
          "listHandoffs",
          "listReviewQueue",
          "listEvents",
          "getCatchUp",
          "claimNext",
        ] as const
      ).map((name) => ant(name)),
      ant("getNote", { path: "Teeth.md" }),
      ant("listRuns", { id: owner.id }),
    ]);
  const before = await reads();
  const unknown = await expectRefusal(ant("getTask", { id: "T-1" }));

  const hidden = { sensitivity: "restricted", dueOn: "2027-03-01", noteRefs: [{ path: "Teeth.md" }] };
  const { id: caseId } = await owner("createCase", { title: "Teeth", ...hidden });
  const make = async () => (await owner("createTask", { ...READY_TASK_INPUT, ...hidden, caseId })).id;
  await claimAndSubmit(owner, await make());
  await owner("revokeClaim", { id: (await owner("claimTask", { id: await make() })).id });

  expect(await reads()).toEqual(before);
  expect(await expectRefusal(ant("getTask", { id: "T-1" }))).toEqual(unknown);
});
