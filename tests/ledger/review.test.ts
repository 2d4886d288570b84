import { describe, expect, test } from "vitest";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { expectLedgerInvariants } from "../support/invariants";
import {
  SAMPLE_EVIDENCE,
  READY_TASK_INPUT,
  createReadyTask,
  SAMPLE_SUBMISSION,
  postReview,
  claimAndSubmit,
} from "../support/work";

async function scene(policy = {}) {
  const app = await openTestApp({ notes: { "Spoons.md": "# Spoons\n\n## The count\nTwelve\n" } });
  const id = await createReadyTask(app.owner, policy);
  return {
    app,
    id,
    owner: app.owner,
    ant: await app.agent("Ant"),
    critic: await app.agent("Critic", "reviewer"),
    editor: await app.person("Editor"),
    task: () => app.owner("getTask", { id }),
  };
}

describe("a complete submission", () => {
  const note = (location: string) => ({ evidence: [{ ...SAMPLE_EVIDENCE, type: "note", location }] });

  test.each([
    ["no evidence", { evidence: [], clauses: [{ met: true }] }, "cites no evidence"],
    ["no clauses", { clauses: [] }, "is not answered as met"],
    ["an unmet clause", { clauses: [{ met: false, evidence: [0] }] }, "is not answered as met"],
    ["a citation of nothing", { clauses: [{ met: true, evidence: [3] }] }, "cites 3"],
    ["the wrong type", {}, 'type "note" is required'],
    ["a note that is not there", note("Forks.md"), 'no note "Forks.md"'],
    ["a heading that is not there", note("Spoons.md#The polish"), 'no heading "The polish"'],
    ["a path out of the vault", note("../vault/Spoons.md"), "no note"],
  ])("is refused with %s, and the claim lives on", async (_, change, words) => {
    const { ant, id, task } = await scene({ requiredEvidence: ["note"] });
    expect(await expectRefusal(claimAndSubmit(ant, id, change))).toMatchObject({
      code: "evidence_missing",
      detail: expect.stringContaining(words),
    });
    expect(await task()).toMatchObject({ status: "claimed", evidence: [], submissions: [] });
  });

  test("says what Docket checked and what it could not", async () => {
    const { ant, id } = await scene();
    const { evidence } = await claimAndSubmit(ant, id, {
      evidence: [SAMPLE_EVIDENCE, ...note("Spoons#the COUNT").evidence],
    });
    expect(evidence.map((item: any) => item.check)).toEqual(["unchecked", "passed"]);
  });

  test("can cite an earlier run's evidence, but no other task's", async () => {
    const { ant, owner, id } = await scene();
    const first = await claimAndSubmit(ant, id);
    await postReview(owner, first, "request_changes");
    const again = { evidence: [], clauses: [{ met: true, evidence: [first.evidence[0].id] }] };
    expect(await getRefusalCode(claimAndSubmit(ant, await createReadyTask(owner), again))).toBe(
      "evidence_missing",
    );
    expect((await claimAndSubmit(ant, id, again)).taskStatus).toBe("submitted");
  });

  test("from an agent holds no confirmation", async () => {
    const { ant, id } = await scene();
    const evidence = [SAMPLE_EVIDENCE, { ...SAMPLE_EVIDENCE, type: "confirmation" }];
    expect(await getRefusalCode(claimAndSubmit(ant, id, { evidence }))).toBe("human_required");
  });

  test("is accepted at once where there is no gate", async () => {
    const { ant, id } = await scene({ reviewGate: "none" });
    expect((await claimAndSubmit(ant, id)).taskStatus).toBe("accepted");
  });
});

test("an incomplete submission is kept whole and blocks the task", async () => {
  const { ant, owner, id, task } = await scene();
  const submission = await claimAndSubmit(ant, id, {
    outcome: "incomplete",
    clauses: [],
    risks: "One is bent",
  });
  expect(await task()).toMatchObject({ status: "blocked", submissions: [{ risks: ["One is bent"] }] });
  expect(await getRefusalCode(postReview(owner, submission))).toBe("illegal_transition");
});

describe("a review", () => {
  test("never comes from somebody who held the task, in whichever run", async () => {
    const { ant, owner, id } = await scene();
    await owner("releaseClaim", { id: (await owner("claimTask", { id })).id, reason: "No time" });
    const submission = await claimAndSubmit(ant, id);
    expect(await getRefusalCode(postReview(ant, submission))).toBe("self_review");
    expect(await getRefusalCode(postReview(owner, submission))).toBe("self_review");
  });

  test("at a human gate takes a person in a browser", async () => {
    const { app, ant, critic, editor, id } = await scene({ reviewGate: "human" });
    const submission = await claimAndSubmit(ant, id);
    expect(await getRefusalCode(postReview(critic, submission))).toBe("human_required");
    expect(await getRefusalCode(postReview(app.key, submission))).toBe("human_required");
    expect(await postReview(editor, submission)).toMatchObject({
      taskStatus: "accepted",
      authenticatedBy: "session",
    });
  });

  test("cites this task's evidence to approve, and gives a reason otherwise", async () => {
    const { ant, owner, id } = await scene();
    const [submission, other] = [
      await claimAndSubmit(ant, id),
      await claimAndSubmit(ant, await createReadyTask(owner)),
    ];
    for (const evidenceIds of [[], [other.evidence[0].id]])
      expect(await getRefusalCode(postReview(owner, submission, "approve", { evidenceIds }))).toBe(
        "evidence_missing",
      );
    for (const decision of ["request_changes", "reject"])
      expect(await getRefusalCode(postReview(owner, submission, decision, { comment: " " }))).toBe(
        "invalid_input",
      );
  });

  test("counts once for each reviewer", async () => {
    const { ant, critic, editor, id } = await scene({ reviewsRequired: 2 });
    const submission = await claimAndSubmit(ant, id);
    await postReview(critic, submission);
    expect((await postReview(critic, submission)).taskStatus).toBe("submitted");
    expect((await postReview(editor, submission)).taskStatus).toBe("accepted");
  });

  test("cannot approve work done under an older policy", async () => {
    const { ant, owner, id } = await scene();
    const submission = await claimAndSubmit(ant, id);
    expect((await owner("updateTask", { id, definitionOfDone: ["Forks too"] })).status).toBe("ready");
    expect(await getRefusalCode(postReview(owner, submission))).toBe("illegal_transition");
  });

  test("can close in the same step, but only for somebody who may close", async () => {
    const { ant, owner, editor, id, task } = await scene();
    const submission = await claimAndSubmit(ant, id);
    const closeout = { noteRefs: [{ path: "Spoons.md" }] };
    expect(await getRefusalCode(postReview(editor, submission, "approve", { closeout }))).toBe("forbidden");
    await postReview(owner, submission, "approve", { closeout });
    expect(await task()).toMatchObject({
      status: "closed",
      closeout,
      reviews: [{ reviewer: { id: owner.id } }],
    });
  });

  test("that comes late is kept and moves nothing", async () => {
    const { ant, critic, editor, id } = await scene();
    const submission = await claimAndSubmit(ant, id);
    await postReview(critic, submission, "request_changes");
    await ant("claimTask", { id });
    expect(await postReview(editor, submission)).toMatchObject({
      late: true,
      taskStatus: "claimed",
      disputed: false,
    });
  });
});

test("reviewers who disagree make a dispute that only the owner settles, by naming what is superseded", async () => {
  const { ant, critic, editor, owner, id, task } = await scene();
  const submission = await claimAndSubmit(ant, id);
  await postReview(critic, submission);
  const contrary = await postReview(editor, submission, "request_changes");

  expect((await owner("listReviewQueue")).items).toMatchObject([{ kind: "dispute", taskId: id }]);
  expect(await getRefusalCode(ant("claimTask", { id }))).toBe("illegal_transition");
  expect(await getRefusalCode(owner("moveTask", { id, to: "closed", closeout: "None" }))).toBe(
    "illegal_transition",
  );
  const supersedes = [contrary.id];
  expect(await getRefusalCode(postReview(critic, submission, "approve", { supersedes }))).toBe("forbidden");
  expect((await postReview(owner, submission)).disputed).toBe(true);
  await postReview(owner, submission, "approve", { supersedes });
  expect(await task()).toMatchObject({ status: "accepted", disputed: false, reviews: { length: 4 } });
  expect(await getRefusalCode(postReview(editor, submission, "request_changes"))).toBe("forbidden");
});

test("the owner's approval settles a dispute on a task that needs two, and is not enough without one", async () => {
  const { app, ant, critic, editor, owner, id } = await scene({ reviewsRequired: 2 });
  const submission = await claimAndSubmit(ant, id);
  const first = await postReview(critic, submission);
  expect((await postReview(owner, submission, "approve", { supersedes: [first.id] })).taskStatus).toBe(
    "submitted",
  );

  const contrary = await postReview(editor, submission, "reject");
  expect(contrary.disputed).toBe(true);
  expect(await postReview(owner, submission, "approve", { supersedes: [contrary.id] })).toMatchObject({
    taskStatus: "accepted",
    disputed: false,
  });
  expectLedgerInvariants(app.sqlite());
});

test("a late approval does not close a task that another submission got accepted", async () => {
  const { ant, critic, owner, id } = await scene();
  const first = await claimAndSubmit(ant, id);
  await postReview(critic, first, "request_changes");
  await postReview(critic, await claimAndSubmit(ant, id));
  expect(await postReview(owner, first, "approve", { closeout: "None" })).toMatchObject({
    late: true,
    taskStatus: "accepted",
  });
});

test("only the owner in the browser can end a dispute by changing the policy", async () => {
  const { app, ant, critic, editor, owner, id } = await scene();
  const submission = await claimAndSubmit(ant, id);
  await postReview(critic, submission);
  await postReview(editor, submission, "request_changes");

  const tighter = { id, planRequired: true };
  expect(await getRefusalCode((await app.agent("Clerk", "operator"))("updateTask", tighter))).toBe(
    "forbidden",
  );
  expect(await getRefusalCode(app.key("updateTask", tighter))).toBe("human_required");
  expect(await owner("updateTask", tighter)).toMatchObject({ status: "ready", disputed: false });
});

test("agents that send work back three times running have to wait for the owner", async () => {
  const { ant, critic, id } = await scene();
  const statuses = [];
  for (let round = 0; round < 3; round++)
    statuses.push((await postReview(critic, await claimAndSubmit(ant, id), "request_changes")).taskStatus);
  expect(statuses).toEqual(["ready", "ready", "blocked"]);
});

test("the queue puts the riskiest first, then the oldest", async () => {
  const { app, ant, owner, id } = await scene();
  const ids = [
    id,
    await createReadyTask(owner),
    (await owner("createTask", { ...READY_TASK_INPUT, riskLevel: "medium" })).id,
  ];
  for (const taskId of ids) {
    app.advanceClock(1);
    await ant("submit", { id: (await ant("claimTask", { id: taskId })).id, ...SAMPLE_SUBMISSION });
  }
  expect((await owner("listReviewQueue")).items.map((item: any) => item.taskId)).toEqual([
    ids[2],
    ids[0],
    ids[1],
  ]);
});
