import { type Absence, stallCutoff } from "../agenda/catch-up";
import { DAY, type Instant, secondsBetween } from "../agenda/time";
import { counted } from "../text";
import { type Binding, BOUND_WORDS, type BoundValues, differences } from "./binding";
import { type Conduct, contractDrift } from "./contract";
import { type Detection, type FindingRule, GUARDED_RULES, keyOfFinding, OWN_SOURCE } from "./finding";
import { type Board, saySource } from "./source";
import type { Work } from "./work";
import { type Thresholds, WORK_DETECTORS } from "./work-detectors";

interface Named {
  id: string;
  ref: string;
}

export interface LedgerSnapshot {
  work: Work[];
  conduct: Conduct[];
  /** Filed messages that are in no case, with whatever else holds each. */
  looseMessages: { id: string; channel: string; heldBy: number }[];
  /** Each with the open cases that hold its messages. */
  threads: { cases: Named[] }[];
  noteLinks: { card: Named; path: string; present: boolean }[];
  casesUnderWay: (Named & { lastEventAt: Instant })[];
  absences: Absence[];
  bound: { card: Named; own: BoundValues; binding: Binding }[];
  createdAt: Instant;
  lastBackupAt: Instant | null;
}

export interface Snapshot {
  /** Undefined where there is no ledger to read. */
  ledger: LedgerSnapshot | undefined;
  boards: Board[];
}

/** What an unreadable board showed earlier says nothing of the present, so it is not judged. */
export function detect({ ledger, boards }: Snapshot, limits: Thresholds, now: Instant): Detection[] {
  const work = [
    ...(ledger?.work ?? []),
    ...boards.flatMap((board) => (board.problem === null ? board.work : [])),
  ];
  return [
    ...detectInSources(boards),
    ...WORK_DETECTORS.flatMap((detector) => detector(work, limits, now)),
    ...(ledger
      ? [
          ...detectInLedger(ledger, limits, now),
          ...ledger.bound.flatMap((bound) => detectInBinding(bound, boards)),
        ]
      : []),
  ];
}

export function detectInSources(boards: Board[]): Detection[] {
  return boards.flatMap(({ source, problem, takenAt, skipped }): Detection[] => {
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

function own(
  rule: FindingRule,
  subject: string,
  cards: Named[],
  detail: string,
  facts: Detection["facts"] = {},
): Detection {
  return {
    rule,
    source: OWN_SOURCE,
    subject,
    title: null,
    detail,
    facts,
    cardIds: cards.map(({ id }) => id),
    restsOn: [OWN_SOURCE],
  };
}

function detectInLedger(ledger: LedgerSnapshot, limits: Thresholds, now: Instant): Detection[] {
  const { lastBackupAt, createdAt, absences } = ledger;
  const cutoff = stallCutoff(absences, limits.stalledDays, now);
  const missing = new Map<string, { card: Named; paths: string[] }>();
  for (const { card, path } of ledger.noteLinks.filter(({ present }) => !present))
    missing.set(card.id, { card, paths: [...(missing.get(card.id)?.paths ?? []), path] });

  return [
    ...ledger.conduct.flatMap((conduct) => contractDrift(conduct, limits)),
    ...ledger.looseMessages
      .filter(({ heldBy }) => heldBy === 0)
      .map(({ id, channel }) =>
        own(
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
        own(
          "duplicate_thread",
          cases.map(({ ref }) => ref).join(", "),
          cases,
          "These open cases have messages of one thread.",
        ),
      ),
    ...[...missing.values()].map(({ card, paths }) =>
      own(
        "broken_note_ref",
        card.ref,
        [card],
        `The vault no longer has ${counted(paths.length, "note")} that it links.`,
        { paths },
      ),
    ),
    ...ledger.casesUnderWay
      .filter(({ lastEventAt }) => lastEventAt <= cutoff)
      .map((card) =>
        own(
          "stalled_case",
          card.ref,
          [card],
          `Nothing has happened in it for ${counted(limits.stalledDays, "day")}.`,
          { lastEventAt: card.lastEventAt },
        ),
      ),
    ...(secondsBetween(lastBackupAt ?? createdAt, now) > limits.backupOverdueDays * DAY
      ? [
          own(
            "backup_overdue",
            "backups",
            [],
            lastBackupAt
              ? `The last backup is over ${counted(limits.backupOverdueDays, "day")} old.`
              : "There is no backup.",
            { lastBackupAt },
          ),
        ]
      : []),
  ];
}

function detectInBinding(
  { card, own: values, binding }: LedgerSnapshot["bound"][number],
  boards: Board[],
): Detection[] {
  const { source, externalId, owners, counterpart } = binding;
  if (!boards.some((board) => board.source === source && board.problem === null)) return [];
  const there = `${externalId} in ${saySource(source)}`;
  const fields = differences(values, counterpart);
  const said = fields.map(
    (field) =>
      `${BOUND_WORDS[field]} (${saySource(owners[field] === "outside" ? source : OWN_SOURCE)} owns it)`,
  );
  const found = counterpart?.missing
    ? own("missing_outside", card.ref, [card], `It is bound to ${there}, which is not there.`, {
        source,
        externalId,
      })
    : fields.length > 0 &&
      own("binding_drift", card.ref, [card], `It and ${there} differ in ${said.join(", ")}.`, {
        source,
        externalId,
        fields,
      });
  return found ? [{ ...found, restsOn: [OWN_SOURCE, source] }] : [];
}

/** So that one broken import cannot bury the rest. */
export const MOST_OF_A_RULE = 500;

/** One of each, and no more than that many of a rule. */
export function bounded(all: Detection[]): { kept: Detection[]; leftOff: number } {
  const each = [...new Map(all.map((detection) => [keyOfFinding(detection), detection])).values()];
  const kept = GUARDED_RULES.flatMap((rule) =>
    each.filter((detection) => detection.rule === rule).slice(0, MOST_OF_A_RULE),
  );
  return { kept, leftOff: each.length - kept.length };
}
