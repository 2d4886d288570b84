import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { FINDING_RULES } from "@/lib/domain/guardrails/finding";
import {
  type GuardrailReport,
  formatBoardSummary,
  formatReportedFinding,
} from "@/lib/domain/guardrails/report";
import type { GuardrailJob } from "@/lib/domain/guardrails/source";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { runGuardrailJob } from "@/lib/runtime/guardrails/run-job";
import { resolveHomePaths, findRunningServer } from "@/lib/runtime/home";
import { type CliOptions, EXIT_CODES, print } from "./output";

const SERVER_PICKUP_WAIT_MS = 3000;

export async function runGuard(job: GuardrailJob, options: CliOptions & { hermes?: string }) {
  const home = resolveHomePaths(options.home);
  const { file, ...report } = await runGuardrailJob(home, { job, hermes: options.hermes });
  // Wait briefly for a running server to pick up this run's results, so that the board shows them straight away.
  const deadline = performance.now() + SERVER_PICKUP_WAIT_MS;
  const server = findRunningServer(home);
  if (server && server.pid !== process.ppid)
    while (existsSync(home.guardRun) && performance.now() < deadline) await delay(50);
  print(options, report, formatGuardReport(report, file));
  if (job === "ingest" && report.sources.some(({ problem }) => problem !== null))
    process.exitCode = EXIT_CODES.failed;
}

function formatGuardReport(
  { job, sources, findings, withheld, leftOff }: GuardrailReport,
  file: string,
): string {
  const shown = findings.filter(({ rule }) => rule !== "source_unavailable");
  const rules = distinct(shown.map(({ rule }) => rule));
  const more = [
    withheld > 0 && `${withheld} more about restricted work`,
    leftOff > 0 && `${leftOff} more left off`,
  ].filter(Boolean);
  return [
    ...(sources.length > 0
      ? sources.map(formatBoardSummary)
      : ["No outside board is set up. Add one in Settings, or name one with --hermes."]),
    ...rules.flatMap((rule) => [
      "",
      `${FINDING_RULES[rule].name}. ${FINDING_RULES[rule].action}`,
      ...shown
        .filter((finding) => finding.rule === rule)
        .map((finding) => `  ${formatReportedFinding(finding)}`),
    ]),
    "",
    `${job === "ingest" ? "" : `${[formatCount(findings.length, "finding"), ...more].join(", ")}. `}The report is ${file}`,
  ].join("\n");
}
