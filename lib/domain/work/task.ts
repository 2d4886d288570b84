import type { Repeat } from "../agenda/repeat";
import type { Day, Instant } from "../agenda/time";
import type { Risk } from "../authority/effects";
import type { Card, CardFields } from "./card";
import type { NoteRef } from "./note-ref";
import type { Policy } from "./policy";
import type { Wait } from "./wait";

export const OPEN_STATUSES = [
  /** Being written. A person makes it ready. */
  "draft",
  /** Free to be claimed or, for a to-do, done. */
  "ready",
  /** Held under a lease. The holder's first sign of work makes it active. */
  "claimed",
  /** Being worked on. The holder submits or releases it, or the lease ends. */
  "active",
  /** Somebody else owes something. A person makes it ready again. */
  "waiting",
  /** It cannot go on as it is. A person makes it ready again. */
  "blocked",
  /** Reviews decide what follows. */
  "submitted",
] as const;

export const STATUSES = [
  ...OPEN_STATUSES,
  /** It passed its gate. A person closes it. */
  "accepted",
  /** Finished. A person can reopen it. */
  "closed",
  /** Will not be done. A person can reopen it. */
  "cancelled",
] as const;
export type Status = (typeof STATUSES)[number];

export const DONE_STATUSES: readonly Status[] = ["accepted", "closed"];

export const DUE_KINDS = ["soft", "hard"] as const;

export interface Closeout {
  noteRefs: NoteRef[];
  reason: string | null;
  /** A line for the Log of each of those notes. */
  log?: string;
}

/** The checkbox that a task was made from. Its text finds it again wherever it has moved in the note. */
export interface TrackedLine {
  path: string;
  text: string;
}

/** What people write on a task, apart from its policy. */
export interface TaskFields extends CardFields {
  caseId: string | null;
  assignee: string | null;
  notBefore: Instant | null;
  dueKind: (typeof DUE_KINDS)[number];
  plannedOn: Day | null;
  /** How long before its deadline it counts as upcoming. */
  leadDays: number;
  estimateMinutes: number | null;
  context: string | null;
  someday: boolean;
  repeat: Repeat | null;
  /** Whoever is waiting for it. */
  owedTo: string | null;
}

export interface Task extends Card, TaskFields, Policy {
  status: Status;
  movedAt: Instant;
  effectiveRisk: Risk;
  contextVersion: number;
  /** Agents that wrote any of the policy. None of them may review the task. */
  policyAgents: string[];
  /** Once a person has written or endorsed the policy, agents can only tighten it. */
  policyByPerson: boolean;
  /** How often it has been claimed. */
  fence: number;
  /** The submission whose reviews can still move it. */
  submissionId: string | null;
  disputed: boolean;
  failedRuns: number;
  changeRequests: number;
  wait: Wait | null;
  /** Blocked by Docket itself, until the owner looks at it. */
  needsOwner: boolean;
  closeout: Closeout | null;
  completedOn: Day | null;
  /** When an occurrence of its repeat was last completed. */
  lastDoneOn: Day | null;
  /** How many of its runs belong to earlier occurrences. */
  pastRuns: number;
  /** It was put aside on that day, and had been due on the other. */
  aside: { on: Day; dueOn: Day | null } | null;
  /** The case whose dropping cancelled it. */
  droppedWith: string | null;
  /** It came from a note or an import, and no person has moved it yet. */
  unverified: boolean;
  /** It had ended when it was imported, so nobody here has reviewed it. */
  imported: boolean;
  trackedLine: TrackedLine | null;
}

export type TaskPatch = Partial<Task>;

export function isOpen(status: Status): boolean {
  return (OPEN_STATUSES as readonly Status[]).includes(status);
}

export function isDone(status: Status): boolean {
  return DONE_STATUSES.includes(status);
}

export function isParked(status: Status): boolean {
  return status === "waiting" || status === "blocked";
}

/** Entering a status drops whatever belonged to the one before. */
export function enter(status: Status): TaskPatch {
  return {
    status,
    wait: null,
    needsOwner: false,
    closeout: null,
    completedOn: null,
    imported: false,
    droppedWith: null,
    submissionId: null,
    disputed: false,
  };
}
