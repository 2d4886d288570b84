import { setImmediate as turn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { type TestApp, openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { writeFiles } from "../support/folders";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

/** Longer than a test may take in all, so only being woken can pass. */
const WAIT = { waitSeconds: 55 };
vi.setConfig({ testTimeout: 30_000 });

type Arrange = (app: TestApp) => Promise<() => unknown>;

test.each<[string, Arrange]>([
  [
    "a new task",
    async ({ owner }) =>
      () =>
        createReadyTask(owner),
  ],
  [
    "a draft made ready",
    async ({ owner }) => {
      const id = await createReadyTask(owner, { status: "draft" });
      return () => owner("moveTask", { id, to: "ready" });
    },
  ],
  [
    "an accepted dependency",
    async (app) => {
      const submission = await claimAndSubmit(await app.agent("Bee"), await createReadyTask(app.owner));
      await createReadyTask(app.owner, { dependsOn: [submission.taskId] });
      return () => postReview(app.owner, submission);
    },
  ],
  [
    "a release",
    async ({ owner }) => {
      const { id } = await owner("claimTask", { id: await createReadyTask(owner) });
      return () => owner("releaseClaim", { id, reason: "No" });
    },
  ],
  [
    "a resumed case",
    async ({ owner }) => {
      const { id } = await owner("createCase", { title: "A", lane: "paused" });
      await createReadyTask(owner, { caseId: id });
      return () => owner("updateCase", { id, lane: "todo" });
    },
  ],
  [
    "a missing note that turns up",
    async ({ owner, vault }) => {
      await createReadyTask(owner, { riskLevel: "medium", noteRefs: [{ path: "Late.md" }] });
      return () => writeFiles(vault, { "Late.md": "Here" });
    },
  ],
  [
    "an expiry",
    async (app) => {
      await app.owner("claimTask", { id: await createReadyTask(app.owner), leaseSeconds: 1 });
      return () => app.advanceClock(1);
    },
  ],
  [
    "notBefore",
    async (app) => {
      await createReadyTask(app.owner, { notBefore: "2027-03-01T09:00:00.050Z" });
      return () => app.advanceClock(1);
    },
  ],
])("a waiting claim is woken by %s", async (_, arrange) => {
  const app = await openTestApp({ notes: {} });
  const ant = await app.agent("Ant");
  const cause = await arrange(app);
  const answered = vi.fn((claim) => claim);
  const waiting = ant("claimNext", WAIT).then(answered);
  await turn();
  expect(answered).not.toHaveBeenCalled();
  await cause();
  expect((await waiting).holder.id).toBe(ant.id);
});

test("of many waiters each task goes to one, and the others sleep on without touching the ledger", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const answers: unknown[] = [];
  const waiting = Array.from({ length: 10 }, () =>
    ant("claimNext", WAIT).then(
      (claim) => answers.push(claim.taskRef),
      (error) => answers.push(error.message),
    ),
  );
  for (let n = 0; n < 3; n++) await createReadyTask(app.owner);
  await vi.waitFor(() => expect(answers).toEqual(["T-1", "T-2", "T-3"]));

  const { id } = (await app.owner("getTask", { id: "T-1" })).claim;
  await ant("heartbeat", { id });
  const sleep = vi.spyOn(app.runtime().ledger, "sleep");
  await ant("heartbeat", { id, progress: "Busy" });
  await turn();
  expect(sleep).not.toHaveBeenCalled();

  app.runtime().stop();
  await Promise.all(waiting);
  expect(answers.slice(3)).toEqual(Array(7).fill("Docket is stopping."));
});

test("a wait ends empty at its time, and at once for an agent that is paused or loses its token", async () => {
  const app = await openTestApp();
  const [ant, bee] = [await app.agent("Ant"), await app.agent("Bee")];
  expect(await ant("claimNext", { waitSeconds: 0.05 })).toBeNull();
  expect((await expectRefusal(ant("claimNext", { waitSeconds: 56 }))).detail).toContain("55");
  const waiting = [getRefusalCode(ant("claimNext", WAIT)), getRefusalCode(bee("claimNext", WAIT))];
  await app.owner("updateParticipant", { id: ant.id, paused: true });
  await app.owner("replaceToken", { id: bee.id });
  expect(await Promise.all(waiting)).toEqual(["not_eligible", "unauthenticated"]);
});

test("a wait that is repeated under its key shares the one claim", async () => {
  const app = await openTestApp();
  const ant = await app.agent("Ant");
  const waiting = [ant("claimNext", WAIT, "k"), ant("claimNext", WAIT, "k")];
  await createReadyTask(app.owner);
  const [first, second] = await Promise.all(waiting);
  expect(second).toEqual(first);
});
