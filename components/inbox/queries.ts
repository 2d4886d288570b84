import type { OperationInput } from "@/lib/contracts/operations";
import { IDEA_STAGES } from "@/lib/domain/intake/message";
import { keysOf } from "@/lib/domain/values";

export const INBOX_VIEWS = { unfiled: "Unfiled", ideas: "Ideas", archived: "Archived" };
export type InboxView = keyof typeof INBOX_VIEWS;

export function parseInboxView(asked: string | null | undefined): InboxView {
  return keysOf(INBOX_VIEWS).find((view) => view === asked) ?? "unfiled";
}

export function inboxQuery(view: InboxView, domain: string | undefined): OperationInput<"listInbox"> {
  return { stage: view === "ideas" ? [...IDEA_STAGES] : [view], domain };
}
