import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { FINDING_RULES } from "@/lib/domain/guardrails/finding";
import { type GuardReport, sayBoard, sayFinding } from "@/lib/domain/guardrails/report";
import type { GuardJob } from "@/lib/domain/guardrails/source";
import { counted } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { guardOffline } from "@/lib/runtime/guard/guard-offline";
import { homeAt, runningServer } from "@/lib/runtime/home";
import { type CommonOptions, EXIT, print } from "./output";

const HAND_OVER_MS = 3000;

export async function guard(job: GuardJob, options: CommonOptions & { hermes?: string }): Promise<void> {
  const home = homeAt(options.home);
  const { file, ...report } = await guardOffline(home, { job, hermes: options.hermes });
  // So that whoever looks at the board next sees this run.
  const deadline = performance.now() + HAND_OVER_MS;
  const server = runningServer(home);
  if (server && server.pid !== process.ppid)
    while (existsSync(home.guardRun) && performance.now() < deadline) await delay(50);
  print(options, report, sayReport(report, file));
  if (job === "ingest" && report.sources.some(({ problem }) => problem !== null))
    process.exitCode = EXIT.failed;
}

function sayReport({ job, sources, findings, withheld, leftOff }: GuardReport, file: string): string {
  const shown = findings.filter(({ rule }) => rule !== "source_unavailable");
  const rules = distinct(shown.map(({ rule }) => rule));
  const more = [
    withheld > 0 && `${withheld} more about restricted work`,
    leftOff > 0 && `${leftOff} more left off`,
  ].filter(Boolean);
  return [
    ...(sources.length > 0
      ? sources.map(sayBoard)
      : ["No outside board is set up. Add one in Settings, or name one with --hermes."]),
    ...rules.flatMap((rule) => [
      "",
      `${FINDING_RULES[rule].name}. ${FINDING_RULES[rule].action}`,
      ...shown.filter((finding) => finding.rule === rule).map((finding) => `  ${sayFinding(finding)}`),
    ]),
    "",
    `${job === "ingest" ? "" : `${[counted(findings.length, "finding"), ...more].join(", ")}. `}The report is ${file}`,
  ].join("\n");
}
