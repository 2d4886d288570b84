import { expect, test } from "vitest";
import { addSeconds } from "@/lib/domain/agenda/time";
import type { IssueBinding } from "@/lib/domain/guardrails/binding";
import type { ParticipantActivity } from "@/lib/domain/guardrails/contract";
import {
  dedupeAndCapFindings,
  detectFindings,
  type GuardrailLedgerSnapshot,
  MAX_FINDINGS_PER_RULE,
} from "@/lib/domain/guardrails/detect";
import { type DetectedFinding, type FindingRule, GUARDRAIL_JOB_RULES } from "@/lib/domain/guardrails/finding";
import type { BoardLease, OutsideBoardRecord } from "@/lib/domain/guardrails/outside-board";
import { toRedactedWorkItem } from "@/lib/domain/guardrails/work-item";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings";

const NOW = "2027-03-01T12:00:00.000Z";
const at = (minutes: number) => addSeconds(NOW, minutes * 60);
const TRACKER = { linear: { team: "ENG", endpoint: "" } };

const hold = (more: Partial<BoardLease> = {}): BoardLease => ({
  holder: "ada",
  since: at(-60),
  until: at(10),
  heartbeatAt: at(-1),
  ...more,
});
const says = (body: string, minutes = -5) => ({ author: null, body, at: at(minutes) });

function card(more: Partial<OutsideBoardRecord> = {}): OutsideBoardRecord {
  return {
    id: "t_1",
    title: "Count spoons",
    body: "",
    status: "",
    stage: "ready",
    assignee: "ada",
    labels: [],
    priority: null,
    dueOn: null,
    url: null,
    blockKind: null,
    createdAt: null,
    completedAt: null,
    lastRunEndedAt: null,
    comments: [],
    dependsOn: [],
    holds: [],
    ...more,
  };
}
const running = (more: Partial<OutsideBoardRecord> = {}) =>
  card({ stage: "running", holds: [hold()], ...more });

const QUIET: GuardrailLedgerSnapshot = {
  work: [],
  conduct: [],
  looseMessages: [],
  threads: [],
  noteLinks: [],
  casesUnderWay: [],
  absences: [],
  bound: [],
  createdAt: NOW,
  lastBackupAt: null,
};

interface Scene {
  hermes?: OutsideBoardRecord[];
  linear?: OutsideBoardRecord[];
  ledger?: Partial<GuardrailLedgerSnapshot>;
  limits?: object;
  problem?: string;
}

function rulesIn({ hermes = [], linear = [], ledger, limits, problem }: Scene): string[] {
  const boards = Object.entries({ hermes, linear }).map(([source, records]) => ({
    source,
    location: "",
    checkedAt: NOW,
    takenAt: NOW,
    skipped: [],
    problem: source === "hermes" ? (problem ?? null) : null,
    work: records.map((record) => toRedactedWorkItem(source, record)),
  }));
  const snapshot = { ledger: { ...QUIET, ...ledger }, boards };
  const before = structuredClone(snapshot);
  const found = detectFindings(snapshot, { ...DEFAULT_SETTINGS, ...limits }, NOW);
  expect(snapshot).toEqual(before);
  return found.map(({ rule }) => rule);
}

const own = (issues: string[], more = {}) => ({
  work: [{ ...toRedactedWorkItem("docket", running({ id: "T-1" })), cardId: "task_1", issues, ...more }],
});
const contract = { purpose: "", allowed: [], prohibited: [], entryPoints: [] };
const conduct = (more: object) => ({
  ledger: {
    conduct: [
      {
        name: "Ada",
        contract,
        granted: ["read", "work"],
        cameThrough: ["mcp"],
        refused: [],
        ...more,
      } as ParticipantActivity,
    ],
  },
});
const [C1, C2] = [
  { id: "case_1", ref: "C-1" },
  { id: "case_2", ref: "C-2" },
];
const DAYS = 24 * 60;
const VALUES = { title: "Spoons", priority: "P1", dueOn: null, done: false } as const;
const bound = (counterpart: object) => ({
  ledger: {
    bound: [
      {
        card: C1,
        own: VALUES,
        binding: {
          source: "linear",
          externalId: "ENG-1",
          owners: { title: "docket", priority: "outside", dueOn: "docket", done: "docket" },
          counterpart: {
            missing: false,
            at: NOW,
            values: { ...VALUES, status: "", url: null },
            ...counterpart,
          },
        } as IssueBinding,
      },
    ],
  },
});

const CASES: [rule: FindingRule, about: string, fires: Scene, nearestHealthy: Scene][] = [
  [
    "duplicate_lease",
    "two runs on a card",
    { hermes: [running({ holds: [hold(), hold()] })] },
    { hermes: [running()] },
  ],
  [
    "duplicate_lease",
    "two cards of one issue",
    {
      hermes: [
        running({ title: "ABC-1 and ABC-2" }),
        running({ id: "t_2", comments: [says("ABC-2, ABC-1")] }),
      ],
    },
    { hermes: [running({ title: "ABC-1" }), running({ id: "t_2", title: "ABC-12" })] },
  ],
  [
    "duplicate_lease",
    "one of them only waiting",
    { hermes: [running({ body: "ABC-1" }), running({ id: "t_2", body: "(ABC-1)" })] },
    {
      hermes: [
        running({ body: "ABC-1 in UTF-8" }),
        card({ id: "t_2", body: "ABC-1" }),
        running({ id: "t_3", body: "UTF-8" }),
      ],
    },
  ],
  [
    "duplicate_lease",
    "across boards",
    { hermes: [running({ body: "ABC-1" })], ledger: own(["ABC-1"]) },
    { hermes: [running({ body: "ABC-1" })], ledger: own(["ABC-2"]) },
  ],
  [
    "duplicate_lease",
    "through a binding",
    { hermes: [running()], ledger: own([], { boundTo: { source: "hermes", id: "t_1" } }) },
    { hermes: [running()], ledger: own([], { boundTo: { source: "hermes:ops", id: "t_1" } }) },
  ],
  [
    "stale_heartbeat",
    "at 20 minutes",
    { hermes: [running({ holds: [hold({ heartbeatAt: at(-20) })] })] },
    { hermes: [running({ holds: [hold({ heartbeatAt: at(-19) })] })] },
  ],
  [
    "stale_heartbeat",
    "never heard from",
    { hermes: [running({ holds: [hold({ heartbeatAt: null })] })] },
    { hermes: [running({ holds: [hold({ heartbeatAt: null, since: at(-2) })] })] },
  ],
  [
    "stale_heartbeat",
    "by the setting",
    { hermes: [running()], limits: { staleSeconds: 60 } },
    { hermes: [running()], limits: { staleSeconds: 61 } },
  ],
  [
    "expired_lease",
    "still running",
    { hermes: [running({ holds: [hold({ until: NOW, heartbeatAt: at(-50) })] })] },
    { hermes: [running({ stage: "done", holds: [hold({ until: at(-1) })] })] },
  ],
  [
    "untracked_run",
    "no issue",
    { hermes: [running()], limits: TRACKER },
    { hermes: [running({ body: "ENG-4" })], limits: TRACKER },
  ],
  [
    "untracked_run",
    "only with a tracker",
    { hermes: [running({ body: "OPS-4" })], limits: TRACKER },
    { hermes: [running({ body: "OPS-4" })] },
  ],
  [
    "blocked_without_plan",
    "no such heading",
    { hermes: [card({ stage: "blocked", comments: [says("I plan to.\n## Planning")] })] },
    { hermes: [card({ stage: "blocked", comments: [says("## Pre-Execution Plan\r\nCount")] })] },
  ],
  [
    "blocked_without_plan",
    "not for other blocks",
    { hermes: [card({ stage: "blocked" })] },
    { hermes: [card({ stage: "blocked", blockKind: "dependency" })] },
  ],
  [
    "ready_without_plan",
    "it needs one",
    { linear: [card({ labels: ["needs-plan"] })] },
    { linear: [card({ labels: ["needs-plan"], comments: [says("## Plan\nCount")] })] },
  ],
  [
    "missing_assignee",
    "no label",
    { linear: [card({ assignee: null, labels: ["bug", "agent:"] })] },
    {
      linear: [
        card({ assignee: null, labels: ["agent:ada"] }),
        card({ id: "t_2", assignee: null, stage: "backlog" }),
      ],
    },
  ],
  [
    "multiple_assignees",
    "two labels",
    { linear: [card({ labels: ["agent:ada", "Agent:Bo"] })] },
    { linear: [card({ labels: ["agent:ada", "agent:Ada"] })] },
  ],
  [
    "multiple_assignees",
    "by the prefix",
    { linear: [card({ labels: ["to/ada", "to/bo"] })], limits: { routingPrefix: "to/" } },
    { linear: [card({ labels: ["to/ada", "to/bo"] })] },
  ],
  [
    "assignee_mismatch",
    "on the card",
    { hermes: [running({ assignee: "bo" })] },
    { hermes: [running({ assignee: "Ada" })] },
  ],
  [
    "assignee_mismatch",
    "by its issue",
    { hermes: [running({ body: "ENG-1" })], linear: [card({ id: "ENG-1", labels: ["agent:bo"] })] },
    { hermes: [running({ body: "ENG-1" })], linear: [card({ id: "ENG-1", labels: ["agent:ada"] })] },
  ],
  [
    "unclaimed_handoff",
    "over a day",
    { hermes: [card({ lastRunEndedAt: at(-DAYS - 1) })] },
    { hermes: [card({ lastRunEndedAt: at(-DAYS) }), running({ id: "t_2", lastRunEndedAt: at(-9 * DAYS) })] },
  ],
  [
    "contract_drift",
    "a prohibited grant",
    conduct({ contract: { ...contract, prohibited: ["work"] } }),
    conduct({ contract: { ...contract, prohibited: ["review"] } }),
  ],
  [
    "contract_drift",
    "more than is allowed",
    conduct({ contract: { ...contract, allowed: ["read"] } }),
    conduct({ contract: { ...contract, allowed: ["read", "work", "notes"] } }),
  ],
  [
    "contract_drift",
    "another way in",
    conduct({ contract: { ...contract, entryPoints: ["cli"] } }),
    conduct({ contract: { ...contract, entryPoints: ["cli", "mcp"] } }),
  ],
  [
    "contract_drift",
    "it keeps trying",
    conduct({ contract: null, refused: [{ operation: "addAgent", times: 5 }] }),
    conduct({ contract: null, refused: [{ operation: "addAgent", times: 4 }] }),
  ],
  [
    "orphan_message",
    "held by nothing",
    { ledger: { looseMessages: [{ id: "m", channel: "mail", heldBy: 0 }] } },
    { ledger: { looseMessages: [{ id: "m", channel: "mail", heldBy: 1 }] } },
  ],
  [
    "duplicate_thread",
    "two cases",
    { ledger: { threads: [{ cases: [C1, C2] }] } },
    { ledger: { threads: [{ cases: [C1] }, { cases: [C2] }] } },
  ],
  [
    "broken_note_ref",
    "once for a card",
    { ledger: { noteLinks: ["a.md", "b.md"].map((path) => ({ card: C1, path, present: false })) } },
    { ledger: { noteLinks: [{ card: C1, path: "a.md", present: true }] } },
  ],
  [
    "stalled_case",
    "not while the owner was away",
    { ledger: { casesUnderWay: [{ ...C1, lastEventAt: at(-14 * DAYS) }] } },
    {
      ledger: {
        casesUnderWay: [{ ...C1, lastEventAt: at(-20 * DAYS) }],
        absences: [{ leftAt: at(-9 * DAYS), backAt: at(-DAYS) }],
      },
    },
  ],
  [
    "backup_overdue",
    "an old one",
    { ledger: { lastBackupAt: at(-2 * DAYS - 1) } },
    { ledger: { lastBackupAt: at(-2 * DAYS), createdAt: at(-90 * DAYS) } },
  ],
  ["backup_overdue", "none", { ledger: { createdAt: at(-3 * DAYS) } }, { ledger: { createdAt: at(-DAYS) } }],
  ["missing_outside", "it has gone", bound({ missing: true }), bound({})],
  [
    "binding_drift",
    "a field differs",
    bound({ values: { ...VALUES, priority: "P0" } }),
    bound({ values: { ...VALUES, priority: null } }),
  ],
  [
    "source_unavailable",
    "and its old work is not judged",
    { hermes: [running({ assignee: "bo" })], problem: "Locked" },
    { hermes: [] },
  ],
];

test.each(CASES)(
  "%s, %s: fires alone, and not on the nearest healthy case",
  (rule, _about, fires, healthy) => {
    expect([rulesIn(fires), rulesIn(healthy)]).toEqual([[rule], []]);
  },
);

test("every rule of a job has a case above", () => {
  expect(GUARDRAIL_JOB_RULES.filter((rule) => !CASES.some(([tried]) => tried === rule))).toEqual([
    "unreadable_row",
  ]);
});

test("one rule cannot bury the others", () => {
  const one = (rule: FindingRule, n: number) =>
    ({ rule, source: "hermes", subject: `t_${n}` }) as DetectedFinding;
  const flood = Array.from({ length: MAX_FINDINGS_PER_RULE + 7 }, (_, n) => one("missing_assignee", n));
  const { kept, leftOff } = dedupeAndCapFindings([...flood, ...flood, one("unclaimed_handoff", 1)]);
  expect([kept.length, kept.at(-1)!.rule, leftOff]).toEqual([
    MAX_FINDINGS_PER_RULE + 1,
    "unclaimed_handoff",
    7,
  ]);
});
