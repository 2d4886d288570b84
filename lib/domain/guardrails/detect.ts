import { type OwnerAbsence, stalledCaseCutoff } from "../agenda/catch-up";
import { DAY_SECONDS, type Instant, secondsBetween } from "../agenda/time";
import { formatCount } from "../text";
import {
  type IssueBinding,
  BINDING_FIELD_LABELS,
  type BindingFieldValues,
  differingBindingFields,
} from "./binding";
import { type ParticipantActivity, detectContractDrift } from "./contract";
import {
  type DetectedFinding,
  type FindingRule,
  GUARDRAIL_JOB_RULES,
  findingDedupeKey,
  DOCKET_SOURCE,
} from "./finding";
import { type BoardSnapshot, formatSourceName } from "./source";
import type { BoardWorkItem } from "./work-item";
import { type GuardrailSettings, WORK_DETECTORS } from "./work-detectors";

interface CardIdAndRef {
  id: string;
  ref: string;
}

export interface GuardrailLedgerSnapshot {
  work: BoardWorkItem[];
  conduct: ParticipantActivity[];
  /** Filed messages that belong to no case. `heldBy` counts the tasks, notes and inbox items linked to each. */
  looseMessages: { id: string; channel: string; heldBy: number }[];
  /** Message threads, each with the open cases that contain its messages. */
  threads: { cases: CardIdAndRef[] }[];
  noteLinks: { card: CardIdAndRef; path: string; present: boolean }[];
  casesUnderWay: (CardIdAndRef & { lastEventAt: Instant })[];
  absences: OwnerAbsence[];
  bound: { card: CardIdAndRef; own: BindingFieldValues; binding: IssueBinding }[];
  createdAt: Instant;
  lastBackupAt: Instant | null;
}

export interface GuardrailSnapshot {
  /** The ledger's data, or undefined if there is no ledger to read. */
  ledger: GuardrailLedgerSnapshot | undefined;
  boards: BoardSnapshot[];
}

/**
 * Runs every guardrail detector. Work on a board that could not be read is skipped, because its last snapshot may be
 * out of date.
 */
export function detectFindings(
  { ledger, boards }: GuardrailSnapshot,
  limits: GuardrailSettings,
  now: Instant,
): DetectedFinding[] {
  const work = [
    ...(ledger?.work ?? []),
    ...boards.flatMap((board) => (board.problem === null ? board.work : [])),
  ];
  return [
    ...detectSourceProblems(boards),
    ...WORK_DETECTORS.flatMap((detector) => detector(work, limits, now)),
    ...(ledger
      ? [
          ...detectLedgerProblems(ledger, limits, now),
          ...ledger.bound.flatMap((bound) => detectBindingProblems(bound, boards)),
        ]
      : []),
  ];
}

export function detectSourceProblems(boards: BoardSnapshot[]): DetectedFinding[] {
  return boards.flatMap(({ source, problem, takenAt, skipped }): DetectedFinding[] => {
    const common = { source, title: null, cardIds: [] };
    return problem === null
      ? skipped.map(({ row, reason }) => ({
          ...common,
          rule: "unreadable_row",
          subject: row,
          detail: reason,
          facts: {},
          restsOn: [source],
        }))
      : [
          {
            ...common,
            rule: "source_unavailable",
            subject: source,
            detail: problem,
            facts: { takenAt },
            restsOn: [],
          },
        ];
  });
}

function createLedgerDetection(
  rule: FindingRule,
  subject: string,
  cards: CardIdAndRef[],
  detail: string,
  facts: DetectedFinding["facts"] = {},
): DetectedFinding {
  return {
    rule,
    source: DOCKET_SOURCE,
    subject,
    title: null,
    detail,
    facts,
    cardIds: cards.map(({ id }) => id),
    restsOn: [DOCKET_SOURCE],
  };
}

function detectLedgerProblems(
  ledger: GuardrailLedgerSnapshot,
  limits: GuardrailSettings,
  now: Instant,
): DetectedFinding[] {
  const { lastBackupAt, createdAt, absences } = ledger;
  const cutoff = stalledCaseCutoff(absences, limits.stalledDays, now);
  const missing = new Map<string, { card: CardIdAndRef; paths: string[] }>();
  for (const { card, path } of ledger.noteLinks.filter(({ present }) => !present))
    missing.set(card.id, { card, paths: [...(missing.get(card.id)?.paths ?? []), path] });

  return [
    ...ledger.conduct.flatMap((conduct) => detectContractDrift(conduct, limits)),
    ...ledger.looseMessages
      .filter(({ heldBy }) => heldBy === 0)
      .map(({ id, channel }) =>
        createLedgerDetection(
          "orphan_message",
          id,
          [{ id, ref: id }],
          "It was filed, and no case, task, note or inbox item holds it.",
          { channel },
        ),
      ),
    ...ledger.threads
      .filter(({ cases }) => cases.length > 1)
      .map(({ cases }) =>
        createLedgerDetection(
          "duplicate_thread",
          cases.map(({ ref }) => ref).join(", "),
          cases,
          "These open cases have messages of one thread.",
        ),
      ),
    ...[...missing.values()].map(({ card, paths }) =>
      createLedgerDetection(
        "broken_note_ref",
        card.ref,
        [card],
        `The vault no longer has ${formatCount(paths.length, "note")} that it links.`,
        { paths },
      ),
    ),
    ...ledger.casesUnderWay
      .filter(({ lastEventAt }) => lastEventAt <= cutoff)
      .map((card) =>
        createLedgerDetection(
          "stalled_case",
          card.ref,
          [card],
          `Nothing has happened in it for ${formatCount(limits.stalledDays, "day")}.`,
          { lastEventAt: card.lastEventAt },
        ),
      ),
    ...(secondsBetween(lastBackupAt ?? createdAt, now) > limits.backupOverdueDays * DAY_SECONDS
      ? [
          createLedgerDetection(
            "backup_overdue",
            "backups",
            [],
            lastBackupAt
              ? `The last backup is over ${formatCount(limits.backupOverdueDays, "day")} old.`
              : "There is no backup.",
            { lastBackupAt },
          ),
        ]
      : []),
  ];
}

function detectBindingProblems(
  { card, own: values, binding }: GuardrailLedgerSnapshot["bound"][number],
  boards: BoardSnapshot[],
): DetectedFinding[] {
  const { source, externalId, owners, counterpart } = binding;
  if (!boards.some((board) => board.source === source && board.problem === null)) return [];
  const there = `${externalId} in ${formatSourceName(source)}`;
  const fields = differingBindingFields(values, counterpart);
  const said = fields.map(
    (field) =>
      `${BINDING_FIELD_LABELS[field]} (${formatSourceName(owners[field] === "outside" ? source : DOCKET_SOURCE)} owns it)`,
  );
  const found = counterpart?.missing
    ? createLedgerDetection(
        "missing_outside",
        card.ref,
        [card],
        `It is bound to ${there}, which is not there.`,
        {
          source,
          externalId,
        },
      )
    : fields.length > 0 &&
      createLedgerDetection(
        "binding_drift",
        card.ref,
        [card],
        `It and ${there} differ in ${said.join(", ")}.`,
        {
          source,
          externalId,
          fields,
        },
      );
  return found ? [{ ...found, restsOn: [DOCKET_SOURCE, source] }] : [];
}

/** The most findings that one rule may report, so that one broken import cannot bury all the other findings. */
export const MAX_FINDINGS_PER_RULE = 500;

/** Removes duplicate findings and caps the number for each rule. `leftOff` counts those that exceeded the cap. */
export function dedupeAndCapFindings(all: DetectedFinding[]): { kept: DetectedFinding[]; leftOff: number } {
  const each = [...new Map(all.map((detection) => [findingDedupeKey(detection), detection])).values()];
  const kept = GUARDRAIL_JOB_RULES.flatMap((rule) =>
    each.filter((detection) => detection.rule === rule).slice(0, MAX_FINDINGS_PER_RULE),
  );
  return { kept, leftOff: each.length - kept.length };
}
