import { createContext, use } from "react";

// What was typed in a form that has since left the screen. It is kept in memory only, since it may hold a secret.

const drafts = new Map<string, Map<string, string>>();

/** The name under which the form around keeps its draft. */
export const DraftName = createContext<string | undefined>(undefined);

export function useDraft(field: string): string | undefined {
  return drafts.get(use(DraftName) ?? "")?.get(field);
}

export function keepDraft(name: string, field: string, text: string): void {
  drafts.set(name, (drafts.get(name) ?? new Map<string, string>()).set(field, text));
}

export function dropDraft(name: string): void {
  drafts.delete(name);
}
