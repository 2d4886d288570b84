// What the manual promises about tasks, restated as plainly as possible and sharing no code with the ledger.
// Each step changes the model and gives "ok", or leaves it alone and gives the expected refusal.

export type Name = "ant" | "bee" | "owner" | "critic" | "editor";
const AGENTS: Name[] = ["ant", "bee", "critic"];
const RUN_CAP = 8 * 3600;

export interface Task {
  status: string;
  gate: string;
  approvalsNeeded: number;
  priority: string;
  needs?: Task;
  policy: number;
  holders: Set<Name>;
  claim?: Claim;
  judged?: Submission;
  disputed: boolean;
  failures: number;
  sentBack: number;
}

export interface Claim {
  task: Task;
  holder: Name;
  seconds: number;
  until: number;
  cap: number;
  ended?: "lease_expired" | "claim_revoked" | "claim_ended";
}

export interface Submission {
  task: Task;
  policy: number;
  verdicts: { by: Name; decision: string }[];
  overruled: Set<Name>;
}

export class Model {
  now = 0;
  tasks: Task[] = [];
  claims: Claim[] = [];
  submissions: Submission[] = [];

  add(task: Pick<Task, "gate" | "approvalsNeeded" | "priority" | "needs">) {
    const blank = { status: "ready", policy: 1, disputed: false, failures: 0, sentBack: 0 };
    this.tasks.push({ ...task, ...blank, holders: new Set() });
    return "ok";
  }

  pass(seconds: number) {
    this.now += seconds;
    for (const claim of this.claims)
      if (!claim.ended && claim.until <= this.now) endRun(claim, "lease_expired", true);
    // After the clock has stepped back, no lease is longer than one that began now.
    for (const claim of this.claims) {
      claim.until = Math.min(claim.until, this.now + claim.seconds);
      claim.cap = Math.min(claim.cap, this.now + RUN_CAP);
    }
    return "ok";
  }

  next(): Task | undefined {
    return this.tasks
      .filter((task) => task.status === "ready" && isUnblocked(task))
      .sort((a, b) => a.priority.localeCompare(b.priority))[0];
  }

  claim(task: Task, holder: Name, seconds: number) {
    if (task.claim) return "claim_conflict";
    if (task.status !== "ready") return "illegal_transition";
    if (!isUnblocked(task)) return "not_eligible";
    enter(task, "claimed");
    task.claim = { task, holder, seconds, until: this.now + seconds, cap: this.now + RUN_CAP };
    task.holders.add(holder);
    this.claims.push(task.claim);
    return "ok";
  }

  heartbeat(claim: Claim, by: Name) {
    return asHolder(claim, by, () => {
      claim.until = Math.min(this.now + claim.seconds, claim.cap);
      claim.task.status = "active";
    });
  }

  release(claim: Claim, by: Name, failed: boolean) {
    return asHolder(claim, by, () => endRun(claim, "claim_ended", failed));
  }

  revoke(claim: Claim) {
    return asHolder(claim, claim.holder, () => endRun(claim, "claim_revoked", false));
  }

  submit(claim: Claim, by: Name, kind: "complete" | "bare" | "failed") {
    const { task } = claim;
    if (kind === "bare") return asHolder(claim, by, () => "evidence_missing");
    return asHolder(claim, by, () => {
      endRun(claim, "claim_ended", false);
      if (kind === "failed") return enter(task, "blocked");
      enter(task, task.gate === "none" ? "accepted" : "submitted");
      task.judged = { task, policy: task.policy, verdicts: [], overruled: new Set() };
      this.submissions.push(task.judged);
    });
  }

  review(submission: Submission, by: Name, decision: string, settles: boolean) {
    const { task } = submission;
    if (task.holders.has(by)) return "self_review";
    if (by === "ant" || by === "bee") return "forbidden";
    if (task.gate === "human" && AGENTS.includes(by)) return "human_required";
    if (by !== "owner" && submission.overruled.has(by)) return "forbidden";
    if (decision === "approve" && submission.policy !== task.policy) return "illegal_transition";
    if (task.judged !== submission) return "ok";

    const settled = settles && submission.verdicts.length > 0;
    if (settled) for (const verdict of submission.verdicts) submission.overruled.add(verdict.by);
    submission.verdicts = [...(settled ? [] : submission.verdicts), { by, decision }];
    const endsDispute = settled && task.disputed;
    const contradicts = task.status === "accepted" && decision !== "approve";
    task.disputed =
      !settled && (contradicts || task.disputed || submission.verdicts.some((v) => v.decision !== decision));
    if (task.disputed) task.status = "submitted";
    else if (task.status === "submitted" || settled) carryOut(submission, by, decision, endsDispute);
    return "ok";
  }

  reword(task: Task) {
    if (task.status === "accepted" || task.status === "closed") return "illegal_transition";
    const { failures } = task;
    if (task.claim) endRun(task.claim, "claim_revoked", false);
    enter(task, task.status === "submitted" ? "ready" : task.status);
    Object.assign(task, { failures, policy: task.policy + 1 });
    return "ok";
  }

  move(task: Task, to: keyof typeof MOVES) {
    if (!MOVES[to].includes(task.status)) return "illegal_transition";
    if (task.claim)
      endRun(task.claim, task.claim.holder === "owner" ? "claim_ended" : "claim_revoked", false);
    if (task.status === "waiting" || task.status === "blocked")
      Object.assign(task, { failures: 0, sentBack: 0 });
    enter(task, to);
    return "ok";
  }
}

/** Where the owner can move a task to, and from where. */
export const MOVES = {
  ready: ["draft", "claimed", "active", "waiting", "blocked"],
  draft: ["ready", "closed", "cancelled"],
  waiting: ["ready", "claimed", "active"],
  closed: ["accepted"],
  cancelled: ["draft", "ready", "claimed", "active", "waiting", "blocked", "submitted"],
  accepted: [] as string[],
};

function isUnblocked({ needs }: Task): boolean {
  return !needs || needs.status === "accepted" || needs.status === "closed";
}

function enter(task: Task, status: string): void {
  Object.assign(task, { status, judged: undefined, disputed: false });
}

function asHolder(claim: Claim, by: Name, step: () => unknown): string {
  if (by !== claim.holder) return "forbidden";
  return claim.ended ?? (step() as string | undefined) ?? "ok";
}

function endRun(claim: Claim, ended: Claim["ended"], failed: boolean): void {
  const { task } = claim;
  claim.ended = ended;
  task.claim = undefined;
  task.failures = failed ? task.failures + 1 : 0;
  enter(task, task.failures >= 3 ? "blocked" : "ready");
}

function carryOut({ task, verdicts }: Submission, by: Name, decision: string, endsDispute: boolean): void {
  if (decision === "reject") task.status = "cancelled";
  else if (decision === "request_changes") {
    task.sentBack = AGENTS.includes(by) ? task.sentBack + 1 : 0;
    task.status = task.sentBack >= 3 ? "blocked" : "ready";
  } else if (endsDispute || new Set(verdicts.map((verdict) => verdict.by)).size >= task.approvalsNeeded) {
    Object.assign(task, { status: "accepted", sentBack: 0 });
  } else task.status = "submitted";
}
