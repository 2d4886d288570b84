import { formatMinutes } from "../agenda/time-of-day";
import { DAY_SECONDS, type Instant, MINUTE_SECONDS, secondsBetween } from "../agenda/time";
import type { Settings } from "../settings";
import { formatCount } from "../text";
import { distinct } from "../values";
import { type DetectedFinding, type FindingRule, DOCKET_SOURCE } from "./finding";
import type { BoardLease } from "./outside-board";
import { formatSourceName } from "./source";
import {
  boardLeaseHealth,
  isBoardLeaseLive,
  LINEAR_SOURCE,
  workersNamedByLabels,
  type BoardWorkItem,
} from "./work-item";

export const GUARDRAIL_SETTING_KEYS = [
  "staleSeconds",
  "handoffSeconds",
  "routingPrefix",
  "linear",
  "stalledDays",
  "backupOverdueDays",
  "refusalsADay",
] as const;
export type GuardrailSettings = Pick<Settings, (typeof GUARDRAIL_SETTING_KEYS)[number]>;

type Detector = (all: BoardWorkItem[], limits: GuardrailSettings, now: Instant) => DetectedFinding[];
type DetectionDetails = Pick<DetectedFinding, "detail"> & Partial<Pick<DetectedFinding, "facts" | "restsOn">>;

type ItemCheck = (
  work: BoardWorkItem,
  limits: GuardrailSettings,
  now: Instant,
) => DetectionDetails | false | undefined;

/** Builds a detector from a check that looks at one unfinished work item at a time. */
function itemDetector(rule: FindingRule, check: ItemCheck): Detector {
  return (all, limits, now) =>
    all.flatMap((work) => {
      const details = work.stage !== "done" && check(work, limits, now);
      if (!details) return [];
      const { source, id, cardId, title } = work;
      const about = cardId ? { title: null, cardIds: [cardId] } : { title, cardIds: [] };
      return { rule, source, subject: id, ...about, facts: {}, restsOn: [source], ...details };
    });
}

/**
 * Lists the identities under which a work item could also be leased elsewhere: its issue keys, its bound card and its
 * own id. Each comes with a key that is the same on every board.
 */
function workIdentityKeys(work: BoardWorkItem): [key: string, name: string][] {
  const cards = work.boundTo ? [work.boundTo, work] : [work];
  return [
    ...work.issues.map((issue): [string, string] => [issue, issue]),
    ...cards.map(({ source, id }): [string, string] => [`${source} ${id}`, id]),
  ];
}

const detectDuplicateLease: Detector = (all, _limits, now) => {
  const pieces = new Map<string, { subject: string; held: { work: BoardWorkItem; hold: BoardLease }[] }>();
  for (const work of all)
    for (const hold of work.holds.filter((one) => isBoardLeaseLive(one, now)))
      for (const [key, subject] of workIdentityKeys(work)) {
        const piece = pieces.get(key) ?? { subject, held: [] };
        piece.held.push({ work, hold });
        pieces.set(key, piece);
      }

  // Cards that share two issue keys are reported as one duplicate, not two.
  const twice = [...pieces.values()].filter(({ held }) => held.length > 1).reverse();
  const unique = new Map(
    twice.map((piece) => [piece.held.map(({ work }) => `${work.source} ${work.id}`).join(), piece]),
  );
  return [...unique.values()].map(({ subject, held }) => {
    const leases = held.map(({ work: { source, id, assignee }, hold: { holder, until } }) => ({
      source,
      id,
      holder: holder ?? assignee,
      until,
    }));
    const outside = held.find(({ work }) => work.source !== DOCKET_SOURCE)?.work;
    return {
      rule: "duplicate_lease",
      source: outside?.source ?? DOCKET_SOURCE,
      subject,
      title: outside?.title ?? null,
      detail: `Held at once by ${leases.map(({ holder, id, source }) => `${holder ?? "somebody"} (${id}, ${formatSourceName(source)})`).join(" and ")}.`,
      facts: { leases },
      cardIds: distinct(held.flatMap(({ work }) => work.cardId ?? [])),
      restsOn: distinct(leases.map(({ source }) => source)),
    };
  });
};

const detectStaleHeartbeat = itemDetector("stale_heartbeat", ({ holds, assignee }, { staleSeconds }, now) => {
  const hold = holds.find((one) => boardLeaseHealth(one, staleSeconds, now) === "stale");
  return (
    hold && {
      detail: `${hold.holder ?? assignee ?? "Its worker"} has sent no heartbeat for over ${formatThreshold(staleSeconds)}.`,
      facts: { ...hold },
    }
  );
});

const detectExpiredLease = itemDetector("expired_lease", ({ stage, holds }, _limits, now) => {
  const hold = holds.find((one) => !isBoardLeaseLive(one, now));
  return (
    stage === "running" &&
    hold && { detail: "It still shows as running, and its lease has run out.", facts: { ...hold } }
  );
});

const detectUntrackedRun = itemDetector("untracked_run", ({ source, stage, issues, holds }, { linear }) => {
  // A claim that a person holds sends no heartbeats, and does not count as an agent's run.
  const isRun =
    stage === "running" &&
    (source !== DOCKET_SOURCE || holds.some(({ heartbeatAt }) => heartbeatAt !== null));
  const isTracked = issues.some((issue) => issue.startsWith(`${linear?.team.toUpperCase() ?? ""}-`));
  return (
    linear !== null &&
    isRun &&
    !isTracked && { detail: `It is running, and names no issue of ${linear.team}.`, facts: { issues } }
  );
});

const detectBlockedWithoutPlan = itemDetector(
  "blocked_without_plan",
  ({ atPlanGate, hasPlan }) =>
    atPlanGate && !hasPlan && { detail: "It cannot go on without a plan, and none has been posted." },
);

const detectReadyWithoutPlan = itemDetector(
  "ready_without_plan",
  ({ stage, needsPlan, hasPlan }) =>
    stage === "ready" && needsPlan && !hasPlan && { detail: "It needs a plan, and has none yet." },
);

const detectMissingAssignee = itemDetector("missing_assignee", (work, { routingPrefix }) => {
  const isUp = work.stage === "ready" || (work.stage === "running" && work.holds.length === 0);
  const isRouted = work.assignee !== null || workersNamedByLabels(work, routingPrefix).length > 0;
  return (
    work.needsRouting &&
    isUp &&
    !isRouted && { detail: "Neither a label nor its assignee names anybody who could do it." }
  );
});

const detectMultipleAssignees = itemDetector("multiple_assignees", (work, { routingPrefix }) => {
  const routedTo = workersNamedByLabels(work, routingPrefix);
  return (
    routedTo.length > 1 && {
      detail: `Its labels route it to ${routedTo.join(" and ")}.`,
      facts: { routedTo },
    }
  );
});

const detectAssigneeMismatch: Detector = (all, limits, now) => {
  const tracked = new Map(
    all.filter(({ source }) => source === LINEAR_SOURCE).map((issue) => [issue.id, issue]),
  );
  return itemDetector("assignee_mismatch", (work) => {
    const routings = [
      { by: work, to: workersNamedByLabels(work, limits.routingPrefix) },
      { by: work, to: work.assignee ? [work.assignee.toLowerCase()] : [] },
      ...work.issues
        .flatMap((id) => tracked.get(id) ?? [])
        .map((issue) => ({ by: issue, to: workersNamedByLabels(issue, limits.routingPrefix) })),
    ];
    for (const hold of work.holds.filter((one) => isBoardLeaseLive(one, now))) {
      const holder = hold.holder ?? work.assignee;
      const other = holder && routings.find(({ to }) => to.length > 0 && !to.includes(holder.toLowerCase()));
      if (other)
        return {
          detail: `${holder} holds it, and ${other.by === work ? "it" : other.by.id} is routed to ${other.to.join(" or ")}.`,
          facts: { holder, routedTo: other.to },
          restsOn: distinct([work.source, other.by.source]),
        };
    }
    return undefined;
  })(
    all.filter(({ holds }) => holds.length > 0),
    limits,
    now,
  );
};

const detectUnclaimedHandoff = itemDetector(
  "unclaimed_handoff",
  ({ handedOffAt }, { handoffSeconds }, now) =>
    handedOffAt !== null &&
    secondsBetween(handedOffAt, now) > handoffSeconds && {
      detail: `It was handed off over ${formatThreshold(handoffSeconds)} ago.`,
      facts: { handedOffAt },
    },
);

export const WORK_DETECTORS = [
  detectDuplicateLease,
  detectStaleHeartbeat,
  detectExpiredLease,
  detectUntrackedRun,
  detectBlockedWithoutPlan,
  detectReadyWithoutPlan,
  detectMissingAssignee,
  detectMultipleAssignees,
  detectAssigneeMismatch,
  detectUnclaimedHandoff,
];

function formatThreshold(seconds: number): string {
  return seconds % DAY_SECONDS === 0
    ? formatCount(seconds / DAY_SECONDS, "day")
    : formatMinutes(Math.ceil(seconds / MINUTE_SECONDS));
}
