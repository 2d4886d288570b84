import fc from "fast-check";
import { expect, test } from "vitest";
import { getRefusalFromError } from "@/lib/domain/decision";
import { TASK_STATUSES } from "@/lib/domain/work/task";
import { createTestApp, type TestApp, type TestParticipant } from "../support/test-app";
import { serialiseLedger, expectLedgerInvariants } from "../support/invariants";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION, SAMPLE_WAIT } from "../support/work";
import { Model, MOVES, type Name } from "./model";
import { sampleOrSoak } from "../support/sweep";

const oneOf = fc.constantFrom;
const worker = oneOf<Name[]>("ant", "bee", "ant", "bee", "owner");
const seconds = oneOf(60, 600, 7200);
/** Counted back from the newest, where the live claims and open submissions are. */
const recent = oneOf(0, 0, 0, 0, 1, 1, 2, 5);
const stranger = oneOf(false, false, false, false, false, false, true);
const step = (weight: number, kind: string, fields: Record<string, fc.Arbitrary<unknown>> = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), back: recent, ...fields }),
});

const steps = fc.array(
  fc.oneof(
    step(3, "add", {
      gate: oneOf("none", "peer", "peer", "human"),
      approvalsNeeded: oneOf(1, 1, 2),
      priority: oneOf("P1", "P2", "P3"),
      dependent: oneOf(false, false, true),
    }),
    step(5, "claim", { by: worker, seconds }),
    step(5, "next", { by: worker, seconds }),
    step(3, "heartbeat", { stranger }),
    step(2, "release", { stranger, failed: oneOf(true, true, false) }),
    step(7, "submit", {
      stranger,
      report: oneOf("complete", "complete", "complete", "complete", "bare", "failed"),
    }),
    step(9, "review", {
      by: oneOf<Name[]>("critic", "editor", "owner", "critic", "editor", "owner", "ant"),
      decision: oneOf("approve", "approve", "request_changes", "request_changes", "reject"),
      settles: fc.boolean(),
    }),
    step(1, "revoke"),
    step(1, "reword"),
    step(4, "move", { to: oneOf(...Object.keys(MOVES), "ready", "closed") }),
    step(3, "pass", { seconds: oneOf(59, 60, 600, 7200, -300) }),
    step(1, "restart"),
  ),
  { minLength: 20, maxLength: 90, size: "max" },
);

test("the ledger does what the model says, and stays sound, whoever does what in whatever order", async () => {
  const met = new Set<string>();
  await fc.assert(
    fc.asyncProperty(steps, async (script) => {
      const app = await createTestApp();
      await play(app, script, met).finally(app.close);
    }),
    {
      seed: Number(process.env.SEED ?? 4870),
      numRuns: Number(process.env.RUNS ?? sampleOrSoak({ sample: 25, soak: 200 })),
    },
  );

  // A generator that never reached the hard parts would pass for nothing.
  const refusals = [
    "claim_conflict",
    "lease_expired",
    "claim_revoked",
    "claim_ended",
    "not_eligible",
    "forbidden",
  ];
  const ofReview = ["self_review", "human_required", "evidence_missing", "illegal_transition", "disputed"];
  expect([...met]).toEqual(expect.arrayContaining([...TASK_STATUSES, ...refusals, ...ofReview]));
});

async function play(app: TestApp, script: any[], met: Set<string>) {
  const { owner } = app;
  const cast: Record<Name, TestParticipant> = {
    owner,
    ant: await app.agent("ant"),
    bee: await app.agent("bee"),
    critic: await app.agent("critic", "reviewer"),
    editor: await app.person("editor"),
  };
  const model = new Model();
  /** The ledger's answer for each thing in the model. */
  const real = new Map<object, any>();
  const remember = (things: object[]) => (answer: any) =>
    real.has(things.at(-1)!) || real.set(things.at(-1)!, answer);

  /** Gives what the model expects, and the same call to the ledger; nothing if the step has no subject yet. */
  function translate(s: any): [string, () => Promise<unknown>] | undefined {
    const pick = <T>(things: T[]) => things.at(-1 - (s.back % (things.length || 1)));
    const [task, claim, submission] = [pick(model.tasks), pick(model.claims), pick(model.submissions)];
    const by: Name = s.by ?? (s.stranger ? (claim?.holder === "ant" ? "bee" : "ant") : claim?.holder);
    const on =
      (thing: object, who: Name, name: any, input = {}) =>
      () =>
        cast[who](name, { id: real.get(thing).id, ...input });

    switch (s.kind) {
      case "add": {
        const needs = s.dependent ? task : undefined;
        const policy = { reviewGate: s.gate, reviewsRequired: s.approvalsNeeded, priority: s.priority };
        const input = { ...READY_TASK_INPUT, ...policy, dependsOn: needs && [real.get(needs).id] };
        return [model.add({ ...s, needs }), () => owner("createTask", input).then(remember(model.tasks))];
      }
      case "claim": {
        const call = task && on(task, by, "claimTask", { leaseSeconds: s.seconds });
        return call && [model.claim(task, by, s.seconds), () => call().then(remember(model.claims))];
      }
      case "next": {
        const wanted = model.next();
        const call = async () => {
          const answer = await cast[by]("claimNext", { leaseSeconds: s.seconds });
          expect(answer?.taskId).toBe(wanted && real.get(wanted).id);
          if (answer) remember(model.claims)(answer);
        };
        return [wanted ? model.claim(wanted, by, s.seconds) : "ok", call];
      }
      case "heartbeat":
        return claim && [model.heartbeat(claim, by), on(claim, by, "heartbeat")];
      case "release":
        return (
          claim && [
            model.release(claim, by, s.failed),
            on(claim, by, "releaseClaim", { reason: "No", failed: s.failed }),
          ]
        );
      case "revoke":
        return claim && [model.revoke(claim), on(claim, "owner", "revokeClaim")];
      case "submit": {
        const change = { complete: {}, bare: { evidence: [], clauses: [] }, failed: { outcome: "failed" } }[
          s.report as string
        ];
        const call = claim && on(claim, by, "submit", { ...SAMPLE_SUBMISSION, ...change });
        const keep = s.report === "complete" ? remember(model.submissions) : undefined;
        return call && [model.submit(claim, by, s.report), () => call().then(keep)];
      }
      case "review": {
        if (!submission) return undefined;
        const { id, evidence, reviews = [] } = real.get(submission);
        const settles = s.settles && by === "owner";
        const input = {
          id,
          decision: s.decision,
          comment: "Hm",
          evidenceIds: [evidence[0].id],
          supersedes: settles ? reviews : [],
        };
        const call = async () => {
          real.get(submission).reviews = [...reviews, (await cast[by]("reviewSubmission", input)).id];
        };
        return [model.review(submission, by, s.decision, settles), call];
      }
      case "reword":
        return (
          task && [
            model.reword(task),
            on(task, "owner", "updateTask", { nextAction: `Try ${task.policy}.${model.now}` }),
          ]
        );
      case "move":
        return (
          task && [
            model.move(task, s.to),
            on(task, "owner", "moveTask", { to: s.to, reason: "So", wait: SAMPLE_WAIT, closeout: "None" }),
          ]
        );
      case "pass":
        return [
          model.pass(s.seconds),
          async () => {
            app.advanceClock(s.seconds);
            // A credential's first use after a while is noted, even in a call that is then refused.
            for (const one of Object.values(cast)) await one("getMe");
          },
        ];
      case "restart":
        return ["ok", () => app.restart()];
    }
  }

  let conflicts = 0;
  for (const s of [{ kind: "add", gate: "peer", approvalsNeeded: 1, priority: "P2", back: 0 }, ...script]) {
    const [expected, call] = translate(s) ?? [];
    if (!call) continue;
    const before = expected === "ok" ? undefined : serialiseLedger(app.sqlite());
    const outcome = await call().then(
      () => "ok",
      (error) => getRefusalFromError(error)?.code ?? Promise.reject(error),
    );
    expect(outcome, JSON.stringify(s)).toBe(expected);
    if (before) expect(serialiseLedger(app.sqlite()) === before, "a refusal changes nothing").toBe(true);
    if (expected === "claim_conflict") conflicts++;
    expect(app.sqlite().prepare("select total(count) from tallies").pluck().get()).toBe(conflicts);

    const { items } = await owner("listTasks", { limit: 200 });
    expect(items.map((task: any) => [task.status, task.disputed, task.lease?.holder.id])).toEqual(
      model.tasks.map(({ status, disputed, claim }) => [status, disputed, claim && cast[claim.holder].id]),
    );
    expectLedgerInvariants(app.sqlite());
    for (const seen of [outcome, ...model.tasks.map((task) => (task.disputed ? "disputed" : task.status))])
      met.add(seen);
  }
}
