import type { Clock } from "../agenda/clock";
import type { Instant } from "../agenda/time";
import { maskSecrets } from "../authority/secrets";
import type { Sensitivity } from "../authority/sensitivity";
import { clip } from "../text";
import { distinct } from "../values";
import type { AdapterName, Notice } from "./adapter";

export const NUDGE_KINDS = ["review", "handoff", "deadline", "chase", "morning"] as const;
export type NudgeKind = (typeof NUDGE_KINDS)[number];

export interface Nudge {
  key: string;
  kind: NudgeKind;
  sensitivity: Sensitivity;
  /** What needs doing, in words that say nothing of the work. */
  says: string;
  taskId: string | null;
  ref: string | null;
  title: string | null;
  /** Where it is dealt with, under Docket's own address. */
  page: string;
  expiresAt: Instant;
}

export interface QuietHours {
  from: Clock;
  to: Clock;
}

const SOMETHING = "Something needs your attention";
const MOST_TITLE_BYTES = 200;
const LISTED = 10;

export function isQuiet(hours: QuietHours | null, clock: Clock): boolean {
  if (!hours) return false;
  const { from, to } = hours;
  return from <= to ? from <= clock && clock < to : clock >= from || clock < to;
}

export function noticeOf(nudge: Nudge, origin: string): Notice {
  const { key, sensitivity, says, ref, title, page } = nudge;
  if (sensitivity !== "normal" && sensitivity !== "private")
    return { key, title: "Docket", message: SOMETHING, url: origin };
  if (sensitivity === "private")
    return {
      key,
      title: "Docket",
      message: ref ? `${ref} needs your attention` : SOMETHING,
      url: origin + page,
    };
  return {
    key,
    title: says,
    message: [ref, title && withoutPaths(title)].filter(Boolean).join(" ") || says,
    url: origin + page,
  };
}

export function mergedNotice(key: string, nudges: Nudge[], origin: string): Notice {
  const lines = distinct(
    nudges.map((nudge) => {
      const { title, message } = noticeOf(nudge, origin);
      return nudge.sensitivity === "normal" && message !== title ? `${title}: ${message}` : message;
    }),
  );
  const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more`] : [];
  return {
    key,
    title: "Several things need you",
    message: [...lines.slice(0, LISTED), ...more].join("\n"),
    url: origin,
  };
}

/** People put links and paths in titles, and those would tell a stranger how the vault is laid out. */
function withoutPaths(title: string): string {
  const shortened = clip(maskSecrets(title), MOST_TITLE_BYTES);
  return shortened
    .replace(/\[\[(?:[^\]|]*[/|])?([^\]]*?)(?:\.md)?\]\]/g, "$1")
    .replace(/\S*\/([^\s/]+)/g, (path, last: string) => (/^[~/]|\.\w+$/.test(path) ? last : path))
    .replace(/\.md\b/g, "");
}

export const ADAPTER_NAMES: Record<AdapterName, string> = {
  desktop: "Desktop notification",
  reminders: "Apple Reminders",
  ntfy: "ntfy",
  webhook: "Webhook",
  command: "Command",
};
