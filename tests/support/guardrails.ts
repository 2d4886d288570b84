import path from "node:path";
import { onTestFinished } from "vitest";
import { isSecurityAlertRule } from "@/lib/domain/guardrails/finding";
import { type TestApp, openTestApp } from "./test-app";
import { type HermesColumnValues, openTestHermesBoard } from "./hermes";

export const FAKE_GITHUB_TOKEN = `ghp_${"a1B2".repeat(9)}`;

/** A desk with a Hermes board beside it, which the settings name. */
export async function openAppWithHermes(options?: Parameters<typeof openTestApp>[0]) {
  const app = await openTestApp(options);
  const board = openTestHermesBoard(path.join(app.folder, "hermes", "kanban.db"));
  onTestFinished(board.close);
  await app.owner("updateSettings", { hermes: path.dirname(board.file), backupOverdueDays: 366 });
  const inMinutes = (minutes: number) => new Date(Date.parse(app.now()) + minutes * 60_000);
  const run = (more: HermesColumnValues = {}) =>
    board.addTask({
      status: "running",
      assignee: "ada",
      claim_lock: "host:1",
      started_at: inMinutes(-1),
      claim_expires: inMinutes(60),
      last_heartbeat_at: inMinutes(0),
      ...more,
    });
  return { app, owner: app.owner, board, run, inMinutes };
}

/** Runs the guardrails, and gives the open findings that are not news of a sign-in or a participant. */
export async function runGuardrailsForFindings({ owner }: TestApp, asked = {}): Promise<any[]> {
  await owner("runGuard");
  return (await owner("listFindings", asked)).items.filter(({ rule }: any) => !isSecurityAlertRule(rule));
}

export const findingRulesAndSubjects = (findings: any[]) =>
  findings.map(({ rule, subject }) => `${rule} ${subject}`).sort();
