import { describe, expect, test } from "vitest";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { EVIDENCE, READY, ready, REPORT, review, work } from "../support/work";

async function scene(policy = {}) {
  const desk = await openDesk({ notes: { "Spoons.md": "# Spoons\n\n## The count\nTwelve\n" } });
  const id = await ready(desk.owner, policy);
  return {
    desk,
    id,
    owner: desk.owner,
    ant: await desk.agent("Ant"),
    critic: await desk.agent("Critic", "reviewer"),
    editor: await desk.person("Editor"),
    task: () => desk.owner("getTask", { id }),
  };
}

describe("a complete submission", () => {
  const note = (location: string) => ({ evidence: [{ ...EVIDENCE, type: "note", location }] });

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
    expect(await refusal(work(ant, id, change))).toMatchObject({
      code: "evidence_missing",
      detail: expect.stringContaining(words),
    });
    expect(await task()).toMatchObject({ status: "claimed", evidence: [], submissions: [] });
  });

  test("says what Docket checked and what it could not", async () => {
    const { ant, id } = await scene();
    const { evidence } = await work(ant, id, { evidence: [EVIDENCE, ...note("Spoons#the COUNT").evidence] });
    expect(evidence.map((item: any) => item.check)).toEqual(["unchecked", "passed"]);
  });

  test("can cite an earlier run's evidence, but no other task's", async () => {
    const { ant, owner, id } = await scene();
    const first = await work(ant, id);
    await review(owner, first, "request_changes");
    const again = { evidence: [], clauses: [{ met: true, evidence: [first.evidence[0].id] }] };
    expect(await refusedAs(work(ant, await ready(owner), again))).toBe("evidence_missing");
    expect((await work(ant, id, again)).taskStatus).toBe("submitted");
  });

  test("from an agent holds no confirmation", async () => {
    const { ant, id } = await scene();
    const evidence = [EVIDENCE, { ...EVIDENCE, type: "confirmation" }];
    expect(await refusedAs(work(ant, id, { evidence }))).toBe("human_required");
  });

  test("is accepted at once where there is no gate", async () => {
    const { ant, id } = await scene({ reviewGate: "none" });
    expect((await work(ant, id)).taskStatus).toBe("accepted");
  });
});

test("an incomplete submission is kept whole and blocks the task", async () => {
  const { ant, owner, id, task } = await scene();
  const submission = await work(ant, id, { outcome: "incomplete", clauses: [], risks: "One is bent" });
  expect(await task()).toMatchObject({ status: "blocked", submissions: [{ risks: ["One is bent"] }] });
  expect(await refusedAs(review(owner, submission))).toBe("illegal_transition");
});

describe("a review", () => {
  test("never comes from somebody who held the task, in whichever run", async () => {
    const { ant, owner, id } = await scene();
    await owner("releaseClaim", { id: (await owner("claimTask", { id })).id, reason: "No time" });
    const submission = await work(ant, id);
    expect(await refusedAs(review(ant, submission))).toBe("self_review");
    expect(await refusedAs(review(owner, submission))).toBe("self_review");
  });

  test("at a human gate takes a person in a browser", async () => {
    const { desk, ant, critic, editor, id } = await scene({ reviewGate: "human" });
    const submission = await work(ant, id);
    expect(await refusedAs(review(critic, submission))).toBe("human_required");
    expect(await refusedAs(review(desk.key, submission))).toBe("human_required");
    expect(await review(editor, submission)).toMatchObject({
      taskStatus: "accepted",
      authenticatedBy: "session",
    });
  });

  test("cites this task's evidence to approve, and gives a reason otherwise", async () => {
    const { ant, owner, id } = await scene();
    const [submission, other] = [await work(ant, id), await work(ant, await ready(owner))];
    for (const evidenceIds of [[], [other.evidence[0].id]])
      expect(await refusedAs(review(owner, submission, "approve", { evidenceIds }))).toBe("evidence_missing");
    for (const decision of ["request_changes", "reject"])
      expect(await refusedAs(review(owner, submission, decision, { comment: " " }))).toBe("invalid_input");
  });

  test("counts once for each reviewer", async () => {
    const { ant, critic, editor, id } = await scene({ reviewsRequired: 2 });
    const submission = await work(ant, id);
    await review(critic, submission);
    expect((await review(critic, submission)).taskStatus).toBe("submitted");
    expect((await review(editor, submission)).taskStatus).toBe("accepted");
  });

  test("cannot approve work done under an older policy", async () => {
    const { ant, owner, id } = await scene();
    const submission = await work(ant, id);
    expect((await owner("updateTask", { id, definitionOfDone: ["Forks too"] })).status).toBe("ready");
    expect(await refusedAs(review(owner, submission))).toBe("illegal_transition");
  });

  test("can close in the same step, but only for somebody who may close", async () => {
    const { ant, owner, editor, id, task } = await scene();
    const submission = await work(ant, id);
    const closeout = { noteRefs: [{ path: "Spoons.md" }] };
    expect(await refusedAs(review(editor, submission, "approve", { closeout }))).toBe("forbidden");
    await review(owner, submission, "approve", { closeout });
    expect(await task()).toMatchObject({
      status: "closed",
      closeout,
      reviews: [{ reviewer: { id: owner.id } }],
    });
  });

  test("that comes late is kept and moves nothing", async () => {
    const { ant, critic, editor, id } = await scene();
    const submission = await work(ant, id);
    await review(critic, submission, "request_changes");
    await ant("claimTask", { id });
    expect(await review(editor, submission)).toMatchObject({
      late: true,
      taskStatus: "claimed",
      disputed: false,
    });
  });
});

test("reviewers who disagree make a dispute that only the owner settles, by naming what is superseded", async () => {
  const { ant, critic, editor, owner, id, task } = await scene();
  const submission = await work(ant, id);
  await review(critic, submission);
  const contrary = await review(editor, submission, "request_changes");

  expect((await owner("listReviewQueue")).items).toMatchObject([{ kind: "dispute", taskId: id }]);
  expect(await refusedAs(ant("claimTask", { id }))).toBe("illegal_transition");
  expect(await refusedAs(owner("moveTask", { id, to: "closed", closeout: "None" }))).toBe(
    "illegal_transition",
  );
  const supersedes = [contrary.id];
  expect(await refusedAs(review(critic, submission, "approve", { supersedes }))).toBe("forbidden");
  expect((await review(owner, submission)).disputed).toBe(true);
  await review(owner, submission, "approve", { supersedes });
  expect(await task()).toMatchObject({ status: "accepted", disputed: false, reviews: { length: 4 } });
  expect(await refusedAs(review(editor, submission, "request_changes"))).toBe("forbidden");
});

test("only the owner in the browser can end a dispute by changing the policy", async () => {
  const { desk, ant, critic, editor, owner, id } = await scene();
  const submission = await work(ant, id);
  await review(critic, submission);
  await review(editor, submission, "request_changes");

  const tighter = { id, planRequired: true };
  expect(await refusedAs((await desk.agent("Clerk", "operator"))("updateTask", tighter))).toBe("forbidden");
  expect(await refusedAs(desk.key("updateTask", tighter))).toBe("human_required");
  expect(await owner("updateTask", tighter)).toMatchObject({ status: "ready", disputed: false });
});

test("agents that send work back three times running have to wait for the owner", async () => {
  const { ant, critic, id } = await scene();
  const statuses = [];
  for (let round = 0; round < 3; round++)
    statuses.push((await review(critic, await work(ant, id), "request_changes")).taskStatus);
  expect(statuses).toEqual(["ready", "ready", "blocked"]);
});

test("the queue puts the riskiest first, then the oldest", async () => {
  const { desk, ant, owner, id } = await scene();
  const ids = [id, await ready(owner), (await owner("createTask", { ...READY, riskLevel: "medium" })).id];
  for (const taskId of ids) {
    desk.pass(1);
    await ant("submit", { id: (await ant("claimTask", { id: taskId })).id, ...REPORT });
  }
  expect((await owner("listReviewQueue")).items.map((item: any) => item.taskId)).toEqual([
    ids[2],
    ids[0],
    ids[1],
  ]);
});
