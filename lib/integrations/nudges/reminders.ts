import type {
  NudgeAdapter,
  NudgeDestinations,
  NudgeMessage,
  NudgeSendResult,
} from "@/lib/domain/nudges/adapter";
import { truncateToBytes } from "@/lib/domain/text";
import { createSerialQueue } from "@/lib/domain/serial-queue";
import { parseJson } from "../json";
import { osascriptInvocation } from "./osascript";
import { explainMissingProgram, runNudgeProgram } from "./program";
import { RemindersScriptReply, APPLE_REMINDERS_SCRIPT } from "./reminders-script";

type SendFailure = Exclude<NudgeSendResult, { outcome: "sent" }>;

const MARKER_PREFIX = "Docket key:";
const NOT_PERMITTED_ERROR = -1743;

// Scripts run one at a time. Each checks for a reminder before creating it, so two at once could create duplicates.
const inTurn = createSerialQueue();

export function createRemindersNudgeAdapter(
  { list }: NudgeDestinations["reminders"],
  timeoutMs = 60_000,
): NudgeAdapter {
  async function runScript(action: string, more: object = {}): Promise<boolean | SendFailure> {
    const problem = explainMissingProgram("osascript");
    if (problem) return { outcome: "failed", reason: `${problem} Reminders needs macOS.` };
    const invocation = osascriptInvocation(APPLE_REMINDERS_SCRIPT, { action, list, ...more });
    const { sending, output } = await inTurn(() => runNudgeProgram(invocation, timeoutMs));
    return sending.outcome === "sent" ? parseReply(output, list) : sending;
  }

  return {
    render: (notice) => ({ list, ...toReminder(notice) }),
    async verify() {
      const reply = await runScript("verify");
      return typeof reply === "boolean" ? undefined : reply.reason;
    },
    async send(notice) {
      const reply = await runScript("send", toReminder(notice));
      return typeof reply === "boolean" ? { outcome: "sent" } : reply;
    },
    async find(key) {
      const reply = await runScript("find", { marker: keyToMarker(key) });
      return typeof reply === "boolean" ? reply : undefined;
    },
    update: async (notice) => (await runScript("update", toReminder(notice))) === true,
  };
}

function toReminder({ key, title, message, url }: NudgeMessage) {
  const marker = keyToMarker(key);
  // The marker's prefix is altered inside the message, so that a message cannot be mistaken for another nudge's key.
  const text = message.replaceAll(MARKER_PREFIX, "Docket key -");
  return { name: title, body: [text, url, marker].filter(Boolean).join("\n"), marker };
}

function keyToMarker(key: string): string {
  return `${MARKER_PREFIX} ${JSON.stringify(key).slice(1, -1)}`.trim();
}

function parseReply(output: string, list: string): boolean | SendFailure {
  const reply = parseJson(RemindersScriptReply, output);
  if (!reply) return { outcome: "unknown", reason: "Reminders gave no answer." };
  if ("found" in reply) return reply.found;
  if ("lists" in reply) {
    const count = reply.lists === 0 ? "no list" : `${reply.lists} lists`;
    return {
      outcome: "failed",
      reason: `Reminders has ${count} named "${list}". There must be exactly one.`,
    };
  }
  if (reply.number === NOT_PERMITTED_ERROR)
    return {
      outcome: "failed",
      reason:
        "macOS has not given Docket permission to use Reminders. Allow it in System Settings, under Privacy & Security, Automation.",
    };
  return {
    outcome: reply.writing ? "unknown" : "failed",
    reason: `Reminders said: ${truncateToBytes(reply.error, 200)}`,
  };
}
