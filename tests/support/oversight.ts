import path from "node:path";
import { onTestFinished } from "vitest";
import { isNewcomer } from "@/lib/domain/guardrails/finding";
import { type Desk, openDesk } from "./desk";
import { type Columns, hermesBoard } from "./hermes";

export const KEY_IN_TEXT = `ghp_${"a1B2".repeat(9)}`;

/** A desk with a Hermes board beside it, which the settings name. */
export async function deskWithHermes(options?: Parameters<typeof openDesk>[0]) {
  const desk = await openDesk(options);
  const board = hermesBoard(path.join(desk.folder, "hermes", "kanban.db"));
  onTestFinished(board.close);
  await desk.owner("updateSettings", { hermes: path.dirname(board.file), backupOverdueDays: 366 });
  const inMinutes = (minutes: number) => new Date(Date.parse(desk.now()) + minutes * 60_000);
  const run = (more: Columns = {}) =>
    board.addTask({
      status: "running",
      assignee: "ada",
      claim_lock: "host:1",
      started_at: inMinutes(-1),
      claim_expires: inMinutes(60),
      last_heartbeat_at: inMinutes(0),
      ...more,
    });
  return { desk, owner: desk.owner, board, run, inMinutes };
}

/** Runs the guardrails, and gives the open findings that are not news of a sign-in or a participant. */
export async function guarded({ owner }: Desk, asked = {}): Promise<any[]> {
  await owner("runGuard");
  return (await owner("listFindings", asked)).items.filter(({ rule }: any) => !isNewcomer(rule));
}

export const rulesOf = (findings: any[]) => findings.map(({ rule, subject }) => `${rule} ${subject}`).sort();
