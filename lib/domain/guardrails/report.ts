import type { Instant } from "../agenda/time";
import type { Sensitivity } from "../grants/sensitivity";
import { escapeMarkdown, formatCount } from "../text";
import { distinct } from "../values";
import { OPERATION_CLASS_LABELS, type ParticipantActivity, type OperationClass } from "./contract";
import { type DetectedFinding, FINDING_RULES, type FindingRule, type FindingState } from "./finding";
import { type BoardSummary, type GuardrailJob, formatSourceName } from "./source";

interface ReportedFinding extends Partial<Pick<DetectedFinding, "detail" | "facts">> {
  rule: FindingRule;
  subject: string;
  source: string;
  state: FindingState;
  title?: string;
  action: string;
}

export interface GuardrailReport {
  job: GuardrailJob;
  at: Instant;
  sources: Omit<BoardSummary, "running" | "location">[];
  findings: ReportedFinding[];
  /** How many findings were omitted because they are about restricted work. */
  withheld: number;
  /** How many findings were omitted because their rule reached its limit. */
  leftOff: number;
  participants?: Pick<ParticipantActivity, "name" | "contract" | "granted">[];
}

export interface UnredactedFinding extends DetectedFinding {
  state: FindingState;
  sensitivity: Sensitivity;
}

/**
 * Removes the details of private findings, and omits restricted ones. Any program that can read files can read a
 * report, so a report reveals no more than a nudge does.
 */
export function redactFindings(all: UnredactedFinding[]): Pick<GuardrailReport, "findings" | "withheld"> {
  const findings = all.flatMap(
    ({ rule, subject, source, state, sensitivity, title, detail, facts }): ReportedFinding[] => {
      const bare = { rule, subject, source, state, action: FINDING_RULES[rule].action };
      if (sensitivity !== "normal") return sensitivity === "private" ? [bare] : [];
      const { paths: _paths, ...shown } = facts;
      return [{ ...bare, ...(title !== null && { title }), detail, facts: shown }];
    },
  );
  return { findings, withheld: all.filter(({ sensitivity }) => sensitivity === "restricted").length };
}

export function renderAuditMarkdown(report: GuardrailReport): string {
  const { at, sources, findings, withheld, leftOff, participants = [] } = report;
  const list = (lines: string[], none: string) =>
    lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n") || none;
  const words = (kinds: OperationClass[]) =>
    kinds.map((kind) => OPERATION_CLASS_LABELS[kind]).join("; ") || "do nothing";
  const rules = distinct(findings.map(({ rule }) => rule));
  return `${[
    `# Audit of ${at}`,
    "## Sources",
    list(sources.map(formatBoardSummary), "There are none."),
    "## Findings",
    ...rules.flatMap((rule) => [
      `### ${FINDING_RULES[rule].name}`,
      FINDING_RULES[rule].action,
      list(findings.filter((finding) => finding.rule === rule).map(formatReportedFinding), ""),
    ]),
    rules.length === 0 && "There are none to show.",
    withheld > 0 && `Not shown: ${formatCount(withheld, "finding")} about restricted work.`,
    leftOff > 0 && `Not shown: ${formatCount(leftOff, "finding")} beyond the most that one rule reports.`,
    "## Participants",
    list(
      participants.map(
        ({ name, contract, granted }) =>
          `${name} can ${words(granted)}. ${contract ? `Contract: ${contract.purpose || "no purpose given"}` : "No contract"}.`,
      ),
      "There are none besides the owner.",
    ),
  ]
    .filter(Boolean)
    .join("\n\n")}\n`;
}

export function formatBoardSummary(board: GuardrailReport["sources"][number]): string {
  const { source, problem, takenAt, counts, skipped } = board;
  if (problem !== null)
    return `${formatSourceName(source)}: unavailable. ${problem} ${takenAt ? `Its last snapshot, of ${takenAt}, is old.` : "It has never been read."}`;
  const parts = Object.entries(counts).map(([stage, count]) => `${count} ${stage}`);
  if (skipped > 0) parts.push(`${formatCount(skipped, "row")} skipped`);
  return `${formatSourceName(source)}: ${parts.join(", ") || "read"}`;
}

export function formatReportedFinding({ subject, source, state, title, detail }: ReportedFinding): string {
  const name = `${subject} (${formatSourceName(source)}${state === "detected" ? "" : `, ${state}`})`;
  return [name, title, detail].filter(Boolean).join(": ");
}
