import { onTestFinished, vi } from "vitest";
import type { Decision, Refusal } from "@/lib/domain/decision";
import type { NudgeMessage } from "@/lib/domain/nudges/adapter";
import { createTempFolder } from "../support/folders";

export const NOTICE: NudgeMessage = {
  key: "review-7",
  title: "Review is waiting",
  message: "Check the invoice totals",
  url: "http://127.0.0.1/tasks/7",
};

/** It would do something if a shell, a script or a header took it for code. */
export const HOSTILE = `"); throw 1; // '\\ \`echo a\` $(echo b) \${c} $& \r\nX-Extra: 1 \u2028 <b>é🙂</b>`;

/** A timeout for a request that never ends. Nothing else may depend on beating it. */
export const SOON_MS = 300;

export function scratch(): string {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  return folder;
}

export function closing<T extends { close: () => void | Promise<void> }>(thing: T): T {
  onTestFinished(() => thing.close());
  return thing;
}

export function setEnv(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function refusalOf(decision: Decision<unknown>): Refusal {
  if (decision.ok) throw new Error("It was not refused.");
  return decision.refusal;
}
