import type { Adapter, Destinations, Notice, Sending } from "@/lib/domain/nudges/adapter";
import { clip } from "@/lib/domain/text";
import { parseAs } from "../json";
import { osascript } from "./osascript";
import { programProblem, runProgram } from "./program";
import { Reply, SCRIPT } from "./reminders-script";

type Trouble = Exclude<Sending, { outcome: "sent" }>;

const MARK = "Docket key:";
const NOT_PERMITTED = -1743;

// The script looks and then writes, so two at once could both find nothing.
let turn: Promise<unknown> = Promise.resolve();

export function remindersAdapter({ list }: Destinations["reminders"], timeoutMs = 60_000): Adapter {
  async function tell(action: string, more: object = {}): Promise<boolean | Trouble> {
    const problem = programProblem("osascript");
    if (problem) return { outcome: "failed", reason: `${problem} Reminders needs macOS.` };
    const running = turn.then(() => runProgram(osascript(SCRIPT, { action, list, ...more }), timeoutMs));
    turn = running;
    const { sending, output } = await running;
    return sending.outcome === "sent" ? replyIn(output, list) : sending;
  }

  return {
    render: (notice) => ({ list, ...reminderOf(notice) }),
    async verify() {
      const reply = await tell("verify");
      return typeof reply === "boolean" ? undefined : reply.reason;
    },
    async send(notice) {
      const reply = await tell("send", reminderOf(notice));
      return typeof reply === "boolean" ? { outcome: "sent" } : reply;
    },
    async find(key) {
      const reply = await tell("find", { marker: markerOf(key) });
      return typeof reply === "boolean" ? reply : undefined;
    },
    update: async (notice) => (await tell("update", reminderOf(notice))) === true,
  };
}

function reminderOf({ key, title, message, url }: Notice): { name: string; body: string; marker: string } {
  const marker = markerOf(key);
  // A message must not pass for another nudge's key.
  const text = message.replaceAll(MARK, "Docket key -");
  return { name: title, body: [text, url, marker].filter(Boolean).join("\n"), marker };
}

function markerOf(key: string): string {
  return `${MARK} ${JSON.stringify(key).slice(1, -1)}`.trim();
}

function replyIn(output: string, list: string): boolean | Trouble {
  const reply = parseAs(Reply, output);
  if (!reply) return { outcome: "unknown", reason: "Reminders gave no answer." };
  if ("found" in reply) return reply.found;
  if ("lists" in reply) {
    const count = reply.lists === 0 ? "no list" : `${reply.lists} lists`;
    return {
      outcome: "failed",
      reason: `Reminders has ${count} named "${list}". There must be exactly one.`,
    };
  }
  if (reply.number === NOT_PERMITTED)
    return {
      outcome: "failed",
      reason:
        "macOS has not given Docket permission to use Reminders. Allow it in System Settings, under Privacy & Security, Automation.",
    };
  return {
    outcome: reply.writing ? "unknown" : "failed",
    reason: `Reminders said: ${clip(reply.error, 200)}`,
  };
}
