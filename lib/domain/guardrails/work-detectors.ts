import { spellMinutes } from "../agenda/clock";
import { DAY, type Instant, MINUTE, secondsBetween } from "../agenda/time";
import type { Settings } from "../settings";
import { counted } from "../text";
import { distinct } from "../values";
import { type Detection, type FindingRule, OWN_SOURCE } from "./finding";
import type { Hold } from "./outside";
import { saySource } from "./source";
import { healthOfHold, isLive, LINEAR_SOURCE, routedByLabel, type Work } from "./work";

export const THRESHOLDS = [
  "staleSeconds",
  "handoffSeconds",
  "routingPrefix",
  "linear",
  "stalledDays",
  "backupOverdueDays",
  "refusalsADay",
] as const;
export type Thresholds = Pick<Settings, (typeof THRESHOLDS)[number]>;

type Detector = (all: Work[], limits: Thresholds, now: Instant) => Detection[];
type Seen = Pick<Detection, "detail"> & Partial<Pick<Detection, "facts" | "restsOn">>;

/** For a rule that looks at one piece of work at a time. */
function each(
  rule: FindingRule,
  look: (work: Work, limits: Thresholds, now: Instant) => Seen | false | undefined,
): Detector {
  return (all, limits, now) =>
    all.flatMap((work) => {
      const seen = work.stage !== "done" && look(work, limits, now);
      return seen ? about(rule, work, seen) : [];
    });
}

function about(rule: FindingRule, { source, id, cardId, title }: Work, seen: Seen): Detection {
  return {
    rule,
    source,
    subject: id,
    title: cardId ? null : title,
    cardIds: cardId ? [cardId] : [],
    facts: {},
    restsOn: [source],
    ...seen,
  };
}

/** Each name under which it could be held a second time, with a key that is the same on every board. */
function namesOf(work: Work): [key: string, name: string][] {
  const cards = work.boundTo ? [work.boundTo, work] : [work];
  return [
    ...work.issues.map((issue): [string, string] => [issue, issue]),
    ...cards.map(({ source, id }): [string, string] => [`${source} ${id}`, id]),
  ];
}

const duplicateLease: Detector = (all, _limits, now) => {
  const pieces = new Map<string, { subject: string; held: { work: Work; hold: Hold }[] }>();
  for (const work of all)
    for (const hold of work.holds.filter((one) => isLive(one, now)))
      for (const [key, subject] of namesOf(work)) {
        const piece = pieces.get(key) ?? { subject, held: [] };
        piece.held.push({ work, hold });
        pieces.set(key, piece);
      }

  // Cards that share two references are still one duplicate.
  const twice = [...pieces.values()].filter(({ held }) => held.length > 1).reverse();
  const once = new Map(
    twice.map((piece) => [piece.held.map(({ work }) => `${work.source} ${work.id}`).join(), piece]),
  );
  return [...once.values()].map(({ subject, held }) => {
    const leases = held.map(({ work: { source, id, assignee }, hold: { holder, until } }) => ({
      source,
      id,
      holder: holder ?? assignee,
      until,
    }));
    const outside = held.find(({ work }) => work.source !== OWN_SOURCE)?.work;
    return {
      rule: "duplicate_lease",
      source: outside?.source ?? OWN_SOURCE,
      subject,
      title: outside?.title ?? null,
      detail: `Held at once by ${leases.map(({ holder, id, source }) => `${holder ?? "somebody"} (${id}, ${saySource(source)})`).join(" and ")}.`,
      facts: { leases },
      cardIds: distinct(held.flatMap(({ work }) => work.cardId ?? [])),
      restsOn: distinct(leases.map(({ source }) => source)),
    };
  });
};

const staleHeartbeat = each("stale_heartbeat", ({ holds, assignee }, { staleSeconds }, now) => {
  const hold = holds.find((one) => healthOfHold(one, staleSeconds, now) === "stale");
  return (
    hold && {
      detail: `${hold.holder ?? assignee ?? "Its worker"} has sent no heartbeat for over ${spellSeconds(staleSeconds)}.`,
      facts: { ...hold },
    }
  );
});

const expiredLease = each("expired_lease", ({ stage, holds }, _limits, now) => {
  const hold = holds.find((one) => !isLive(one, now));
  return (
    stage === "running" &&
    hold && { detail: "It still shows as running, and its lease has run out.", facts: { ...hold } }
  );
});

const untrackedRun = each("untracked_run", ({ source, stage, issues, holds }, { linear }) => {
  // A person's own claim sends no heartbeats, and is no agent's run.
  const isRun =
    stage === "running" && (source !== OWN_SOURCE || holds.some(({ heartbeatAt }) => heartbeatAt !== null));
  const isTracked = issues.some((issue) => issue.startsWith(`${linear?.team.toUpperCase() ?? ""}-`));
  return (
    linear !== null &&
    isRun &&
    !isTracked && { detail: `It is running, and names no issue of ${linear.team}.`, facts: { issues } }
  );
});

const blockedWithoutPlan = each(
  "blocked_without_plan",
  ({ atPlanGate, hasPlan }) =>
    atPlanGate && !hasPlan && { detail: "It cannot go on without a plan, and none has been posted." },
);

const readyWithoutPlan = each(
  "ready_without_plan",
  ({ stage, needsPlan, hasPlan }) =>
    stage === "ready" && needsPlan && !hasPlan && { detail: "It needs a plan, and has none yet." },
);

const missingAssignee = each("missing_assignee", (work, { routingPrefix }) => {
  const isUp = work.stage === "ready" || (work.stage === "running" && work.holds.length === 0);
  const isRouted = work.assignee !== null || routedByLabel(work, routingPrefix).length > 0;
  return (
    work.needsRouting &&
    isUp &&
    !isRouted && { detail: "Neither a label nor its assignee names anybody who could do it." }
  );
});

const multipleAssignees = each("multiple_assignees", (work, { routingPrefix }) => {
  const routedTo = routedByLabel(work, routingPrefix);
  return (
    routedTo.length > 1 && {
      detail: `Its labels route it to ${routedTo.join(" and ")}.`,
      facts: { routedTo },
    }
  );
});

const assigneeMismatch: Detector = (all, limits, now) => {
  const tracked = new Map(
    all.filter(({ source }) => source === LINEAR_SOURCE).map((issue) => [issue.id, issue]),
  );
  return each("assignee_mismatch", (work) => {
    const routings = [
      { by: work, to: routedByLabel(work, limits.routingPrefix) },
      { by: work, to: work.assignee ? [work.assignee.toLowerCase()] : [] },
      ...work.issues
        .flatMap((id) => tracked.get(id) ?? [])
        .map((issue) => ({ by: issue, to: routedByLabel(issue, limits.routingPrefix) })),
    ];
    for (const hold of work.holds.filter((one) => isLive(one, now))) {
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

const unclaimedHandoff = each(
  "unclaimed_handoff",
  ({ handedOffAt }, { handoffSeconds }, now) =>
    handedOffAt !== null &&
    secondsBetween(handedOffAt, now) > handoffSeconds && {
      detail: `It was handed off over ${spellSeconds(handoffSeconds)} ago.`,
      facts: { handedOffAt },
    },
);

export const WORK_DETECTORS = [
  duplicateLease,
  staleHeartbeat,
  expiredLease,
  untrackedRun,
  blockedWithoutPlan,
  readyWithoutPlan,
  missingAssignee,
  multipleAssignees,
  assigneeMismatch,
  unclaimedHandoff,
];

function spellSeconds(seconds: number): string {
  return seconds % DAY === 0 ? counted(seconds / DAY, "day") : spellMinutes(Math.ceil(seconds / MINUTE));
}
