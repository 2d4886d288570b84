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
  ledgerFinding,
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

interface GuardrailSnapshot {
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
    ...(ledger ? detectLedgerProblems(ledger, limits, now) : []),
    ...(ledger?.bound ?? []).flatMap((bound) => detectBindingProblems(bound, boards)),
  ];
}

export function detectSourceProblems(boards: BoardSnapshot[]): DetectedFinding[] {
  return boards.flatMap(({ source, problem, takenAt, skipped }): DetectedFinding[] => {
    const common = { source, title: null, cardIds: [] };
    if (problem !== null)
      return [
        {
          ...common,
          rule: "source_unavailable",
          subject: source,
          detail: problem,
          facts: { takenAt },
          restsOn: [],
        },
      ];
    return skipped.map(({ row, reason }) => ({
      ...common,
      rule: "unreadable_row",
      subject: row,
      detail: reason,
      facts: {},
      restsOn: [source],
    }));
  });
}

function detectLedgerProblems(
  ledger: GuardrailLedgerSnapshot,
  limits: GuardrailSettings,
  now: Instant,
): DetectedFinding[] {
  const found = ledger.conduct.flatMap((conduct) => detectContractDrift(conduct, limits));

  for (const { id, channel } of ledger.looseMessages.filter(({ heldBy }) => heldBy === 0)) {
    const detail = "It was filed, and no case, task, note or inbox item holds it.";
    found.push(ledgerFinding("orphan_message", id, [id], detail, { channel }));
  }

  for (const { cases } of ledger.threads.filter(({ cases }) => cases.length > 1)) {
    const refs = cases.map(({ ref }) => ref).join(", ");
    const ids = cases.map(({ id }) => id);
    found.push(ledgerFinding("duplicate_thread", refs, ids, "These open cases have messages of one thread."));
  }

  const missing = new Map<string, { ref: string; paths: string[] }>();
  for (const { card, path } of ledger.noteLinks.filter(({ present }) => !present))
    missing.set(card.id, { ref: card.ref, paths: [...(missing.get(card.id)?.paths ?? []), path] });
  for (const [id, { ref, paths }] of missing) {
    const detail = `The vault no longer has ${formatCount(paths.length, "note")} that it links.`;
    found.push(ledgerFinding("broken_note_ref", ref, [id], detail, { paths }));
  }

  const cutoff = stalledCaseCutoff(ledger.absences, limits.stalledDays, now);
  const stalled = `Nothing has happened in it for ${formatCount(limits.stalledDays, "day")}.`;
  for (const { id, ref, lastEventAt } of ledger.casesUnderWay)
    if (lastEventAt <= cutoff) found.push(ledgerFinding("stalled_case", ref, [id], stalled, { lastEventAt }));

  const { lastBackupAt, createdAt } = ledger;
  if (secondsBetween(lastBackupAt ?? createdAt, now) > limits.backupOverdueDays * DAY_SECONDS) {
    const detail = lastBackupAt
      ? `The last backup is over ${formatCount(limits.backupOverdueDays, "day")} old.`
      : "There is no backup.";
    found.push(ledgerFinding("backup_overdue", "backups", [], detail, { lastBackupAt }));
  }
  return found;
}

function detectBindingProblems(
  { card, own, binding }: GuardrailLedgerSnapshot["bound"][number],
  boards: BoardSnapshot[],
): DetectedFinding[] {
  const { source, externalId, owners, counterpart } = binding;
  if (!boards.some((board) => board.source === source && board.problem === null)) return [];
  const there = `${externalId} in ${formatSourceName(source)}`;
  const report = (rule: FindingRule, detail: string, facts = {}) => ({
    ...ledgerFinding(rule, card.ref, [card.id], detail, { source, externalId, ...facts }),
    restsOn: [DOCKET_SOURCE, source],
  });
  if (counterpart?.missing)
    return [report("missing_outside", `It is bound to ${there}, which is not there.`)];

  const fields = differingBindingFields(own, counterpart);
  if (fields.length === 0) return [];
  const names = fields.map(
    (field) =>
      `${BINDING_FIELD_LABELS[field]} (${formatSourceName(owners[field] === "outside" ? source : DOCKET_SOURCE)} owns it)`,
  );
  return [report("binding_drift", `It and ${there} differ in ${names.join(", ")}.`, { fields })];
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
