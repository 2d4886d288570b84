import type { TestParticipant } from "./test-app";

/** The least that an agent can claim. */
export const READY_TASK_INPUT = {
  title: "Count the spoons",
  status: "ready",
  nextAction: "Open the drawer",
  definitionOfDone: ["The number is stated"],
  requiredEvidence: ["command"],
  executionMode: "agent_prepare",
  riskLevel: "low",
  reviewGate: "peer",
};

export const SAMPLE_EVIDENCE = {
  type: "command",
  location: "ls drawer | wc -l",
  description: "Twelve",
  verificationMethod: "Ran it twice",
  exitCode: 0,
};

/** Completes a `READY` task. */
export const SAMPLE_SUBMISSION = {
  outcome: "complete",
  summary: "There are twelve.",
  verification: "Counted twice.",
  evidence: [SAMPLE_EVIDENCE],
  clauses: [{ met: true, evidence: [0] }],
};

export const SAMPLE_WAIT = { on: "the key to the drawer", until: "It opens" };

export async function createReadyTask(owner: TestParticipant, more = {}): Promise<string> {
  return (await owner("createTask", { ...READY_TASK_INPUT, ...more })).id;
}

export async function claimAndSubmit(worker: TestParticipant, taskId: string, more = {}) {
  const { id } = await worker("claimTask", { id: taskId });
  return worker("submit", { id, ...SAMPLE_SUBMISSION, ...more });
}

export function postReview(reviewer: TestParticipant, submission: any, decision = "approve", more = {}) {
  return reviewer("reviewSubmission", {
    id: submission.id,
    decision,
    comment: "I looked in the drawer.",
    evidenceIds: submission.evidence.map((item: any) => item.id),
    ...more,
  });
}
