import type { Instant } from "../agenda/time";
import type { Sensitivity } from "../authority/sensitivity";
import { asText, counted } from "../text";
import { distinct } from "../values";
import { CLASS_WORDS, type Conduct, type OperationClass } from "./contract";
import { type Detection, FINDING_RULES, type FindingRule, type FindingState } from "./finding";
import { type BoardSummary, type GuardJob, saySource } from "./source";

export interface ReportedFinding extends Partial<Pick<Detection, "detail" | "facts">> {
  rule: FindingRule;
  subject: string;
  source: string;
  state: FindingState;
  title?: string;
  action: string;
}

export interface GuardReport {
  job: GuardJob;
  at: Instant;
  sources: Omit<BoardSummary, "running" | "location">[];
  findings: ReportedFinding[];
  /** About restricted work. */
  withheld: number;
  /** Beyond the most that one rule reports. */
  leftOff: number;
  participants?: Pick<Conduct, "name" | "contract" | "granted">[];
}

export interface Judged extends Detection {
  state: FindingState;
  sensitivity: Sensitivity;
}

/** A report can be read by anything that can read a file, so it says no more than a nudge would. */
export function redactFindings(all: Judged[]): Pick<GuardReport, "findings" | "withheld"> {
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

export function auditMarkdown({
  at,
  sources,
  findings,
  withheld,
  leftOff,
  participants = [],
}: GuardReport): string {
  const list = (lines: string[], none: string) => lines.map((line) => `- ${asText(line)}`).join("\n") || none;
  const words = (kinds: OperationClass[]) =>
    kinds.map((kind) => CLASS_WORDS[kind]).join("; ") || "do nothing";
  const rules = distinct(findings.map(({ rule }) => rule));
  return `${[
    `# Audit of ${at}`,
    "## Sources",
    list(sources.map(sayBoard), "There are none."),
    "## Findings",
    ...rules.flatMap((rule) => [
      `### ${FINDING_RULES[rule].name}`,
      FINDING_RULES[rule].action,
      list(findings.filter((finding) => finding.rule === rule).map(sayFinding), ""),
    ]),
    rules.length === 0 && "There are none to show.",
    withheld > 0 && `Not shown: ${counted(withheld, "finding")} about restricted work.`,
    leftOff > 0 && `Not shown: ${counted(leftOff, "finding")} beyond the most that one rule reports.`,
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

export function sayBoard({
  source,
  problem,
  takenAt,
  counts,
  skipped,
}: GuardReport["sources"][number]): string {
  if (problem !== null)
    return `${saySource(source)}: unavailable. ${problem} ${takenAt ? `Its last snapshot, of ${takenAt}, is old.` : "It has never been read."}`;
  const held = Object.entries(counts).map(([stage, count]) => `${count} ${stage}`);
  return `${saySource(source)}: ${[...held, ...(skipped > 0 ? [`${counted(skipped, "row")} skipped`] : [])].join(", ") || "read"}`;
}

export function sayFinding({ subject, source, state, title, detail }: ReportedFinding): string {
  return [`${subject} (${saySource(source)}${state === "detected" ? "" : `, ${state}`})`, title, detail]
    .filter(Boolean)
    .join(": ");
}
