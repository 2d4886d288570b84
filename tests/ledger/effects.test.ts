import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { expectLedgerInvariants } from "../support/invariants";
import {
  SAMPLE_EVIDENCE,
  createReadyTask,
  SAMPLE_SUBMISSION,
  postReview,
  SAMPLE_WAIT,
  claimAndSubmit,
} from "../support/work";

const DEPLOY = { effect: "deploy", target: "spoons.example", summary: "Publish the count" };
const READBACK = { ...SAMPLE_EVIDENCE, type: "readback" };

async function asked(fields = {}) {
  const app = await openTestApp();
  const { owner } = app;
  const ant = await app.agent("Ant");
  const taskId = await createReadyTask(owner, {
    allowedEffects: ["deploy"],
    reviewGate: "human_before_and_after_effect",
    ...fields,
  });
  const claim = { id: (await ant("claimTask", { id: taskId })).id };
  const { id } = await ant("requestEffect", { ...claim, ...DEPLOY });
  const decide = (decision = "approve", by = owner) => by("decideEffect", { id, decision });
  return { app, owner, ant, taskId, claim, id, decide, use: (by = ant) => by("markEffectUsed", { id }) };
}
type Scene = Awaited<ReturnType<typeof asked>>;

test("an effect is asked for, awaited, approved, used once, and read back", async () => {
  const { app, owner, ant, taskId, claim, id, decide, use } = await asked();
  await ant("addEvidence", { ...claim, ...READBACK });
  expect((await ant("requestEffect", { ...claim, ...DEPLOY })).id).toBe(id);
  expect((await owner("getCatchUp")).groups).toMatchObject([
    { key: "reviews", items: [{ kind: "effect", id, taskId }] },
  ]);
  expect(await getRefusalCode(use())).toBe("approval_required");

  const waiting = ant("getEffect", { id, waitSeconds: 55 });
  await decide();
  expect((await waiting).state).toBe("approved");
  app.advanceClock(1);
  expect((await use()).state).toBe("used");
  expect(await getRefusalCode(use())).toBe("approval_required");

  expect(await getRefusalCode(ant("submit", { ...claim, ...SAMPLE_SUBMISSION }))).toBe("evidence_missing");
  const submission = await ant("submit", {
    ...claim,
    ...SAMPLE_SUBMISSION,
    evidence: [SAMPLE_EVIDENCE, READBACK],
  });
  expect(
    await getRefusalCode(
      postReview(owner, submission, "approve", { evidenceIds: [submission.evidence[0].id] }),
    ),
  ).toBe("evidence_missing");
  expect((await postReview(owner, submission)).taskStatus).toBe("accepted");
  expectLedgerInvariants(app.sqlite());
});

test("only an allowed effect is asked for, and only another person in a browser decides it, once", async () => {
  const { app, owner, ant, claim, decide, use } = await asked();
  expect(await getRefusalCode(ant("requestEffect", { ...claim, ...DEPLOY, effect: "delete" }))).toBe(
    "forbidden",
  );
  expect(await getRefusalCode(decide("approve", ant))).toBe("forbidden");
  expect(await getRefusalCode(decide("approve", await app.agent("Critic", "reviewer")))).toBe(
    "human_required",
  );
  expect(await getRefusalCode(decide("approve", app.key))).toBe("human_required");
  await decide("approve", await app.person("Editor"));
  expect(await getRefusalCode(decide("decline"))).toBe("illegal_transition");
  expect(await getRefusalCode(use(await app.agent("Bee")))).toBe("forbidden");

  const own = await owner("claimTask", {
    id: await createReadyTask(owner, { allowedEffects: ["deploy"], reviewGate: "human_before_effect" }),
  });
  const { id } = await owner("requestEffect", { id: own.id, ...DEPLOY });
  expect(await getRefusalCode(owner("decideEffect", { id, decision: "approve" }))).toBe("self_review");
});

test.each<[string, string, (s: Scene) => Promise<unknown>]>([
  ["it was declined", "declined", (s) => s.decide("decline")],
  ["a day has passed", "expired", (s) => s.decide().then(() => s.app.advanceClock(DAY_SECONDS))],
  [
    "the policy changed",
    "withdrawn",
    (s) => s.decide().then(() => s.owner("updateTask", { id: s.taskId, nextAction: "Other" })),
  ],
  [
    "the task was cancelled and reopened",
    "withdrawn",
    async (s) => {
      for (const to of ["cancelled", "draft", "ready"])
        await s.owner("moveTask", { id: s.taskId, to, reason: "So" });
    },
  ],
])("nothing can be used once %s", async (_, state, arrange) => {
  const scene = await asked();
  await arrange(scene);
  await scene.ant("claimNext");
  expect((await scene.ant("getEffect", { id: scene.id })).state).toBe(state);
  expect(await getRefusalCode(scene.use())).toBe("approval_required");
  expect((await scene.owner("listReviewQueue")).total).toBe(0);
});

test("the decision frees a task that its holder parked, and the next holder is told what was approved and used", async () => {
  const { app, owner, ant, taskId, claim, id, decide, use } = await asked();
  const bee = await app.agent("Bee");
  await ant("releaseClaim", { ...claim, reason: "Asked", wait: SAMPLE_WAIT });
  const waiting = bee("claimNext", { waitSeconds: 55, leaseSeconds: 5 });
  await decide();
  await waiting;
  expect(await bee("getPacket", { id: taskId, format: "markdown" })).toContain(
    `Effect ${id} (approved): deploy on spoons.example`,
  );
  expect(await getRefusalCode(use())).toBe("claim_ended");
  await use(bee);
  app.advanceClock(5);
  expect((await owner("listHandoffs")).items[0].usedEffects).toEqual([
    { id, effect: "deploy", target: "spoons.example" },
  ]);
  expect(await getRefusalCode(claimAndSubmit(ant, taskId))).toBe("evidence_missing");
});

test("a holder that parks its task just after the approval leaves it ready, and the next one can park it", async () => {
  const { ant, taskId, claim, decide } = await asked();
  await decide();
  expect((await ant("releaseClaim", { ...claim, reason: "Asked", wait: SAMPLE_WAIT })).taskStatus).toBe(
    "ready",
  );
  const { id } = await ant("claimTask", { id: taskId });
  expect((await ant("releaseClaim", { id, reason: "Not today", wait: SAMPLE_WAIT })).taskStatus).toBe(
    "waiting",
  );
});

test.each([
  ["ready", { nextAction: "Other" }],
  ["draft", { definitionOfDone: [] }],
])("a parked task is %s once a change of policy withdraws its request", async (status, policy) => {
  const { app, owner, ant, taskId, claim } = await asked();
  await ant("releaseClaim", { ...claim, reason: "Asked", wait: SAMPLE_WAIT });
  expect(await owner("updateTask", { id: taskId, ...policy })).toMatchObject({
    status,
    wait: null,
    effects: [{ state: "withdrawn" }],
  });
  expectLedgerInvariants(app.sqlite());
});

test("a holder that moves its task to waiting just after the approval leaves it ready", async () => {
  const { ant, taskId, decide } = await asked();
  await decide();
  expect((await ant("moveTask", { id: taskId, to: "waiting", wait: SAMPLE_WAIT })).status).toBe("ready");
});

test("a change of policy ends no wait that was for something else", async () => {
  const { owner, ant, taskId } = await asked();
  await owner("moveTask", { id: taskId, to: "waiting", wait: SAMPLE_WAIT });
  const other = await createReadyTask(owner);
  await ant("releaseClaim", {
    id: (await ant("claimTask", { id: other })).id,
    reason: "Locked",
    wait: SAMPLE_WAIT,
  });
  for (const id of [taskId, other])
    expect((await owner("updateTask", { id, nextAction: "Other" })).status).toBe("waiting");
});

test("a wait that the owner set is not ended by a decision", async () => {
  const { owner, taskId, decide } = await asked();
  await owner("moveTask", { id: taskId, to: "waiting", wait: SAMPLE_WAIT });
  await decide();
  expect((await owner("getTask", { id: taskId })).status).toBe("waiting");
});

test("effects lead the queue, page with it, and are as hidden as their task", async () => {
  const { app, owner, ant, taskId, claim, id } = await asked();
  const submission = await claimAndSubmit(ant, await createReadyTask(owner));
  const second = await ant("requestEffect", { ...claim, ...DEPLOY, target: "forks.example" });
  const paged = [];
  for (let cursor; cursor !== null;) {
    const page: any = await owner("listReviewQueue", { limit: 1, cursor });
    paged.push([page.items[0].id, page.total]);
    cursor = page.nextCursor;
  }
  expect(paged).toEqual([id, second.id, submission.id].map((item) => [item, 3]));

  await owner("updateTask", { id: taskId, sensitivity: "restricted" });
  expect((await (await app.person("Editor"))("listReviewQueue")).total).toBe(1);
  expect(await getRefusalCode(ant("getEffect", { id }))).toBe("not_found");
});
