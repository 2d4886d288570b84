import type { Day, Instant } from "../agenda/time";
import type { Sensitivity } from "../grants/sensitivity";
import { accept, type Decision, refuse, refuseField } from "../decision";
import type { NoteRef } from "./note-ref";

export const PRIORITIES = ["P0", "P1", "P2", "P3"] as const;
export type Priority = (typeof PRIORITIES)[number];

export type CardKind = "case" | "task";

/** The editable fields that cases and tasks have in common. */
export interface CardFields {
  title: string;
  summary: string;
  domain: string;
  projectKey: string | null;
  tags: string[];
  sensitivity: Sensitivity;
  noteRefs: NoteRef[];
  sourceRefs: string[];
  priority: Priority;
  dueOn: Day | null;
}

export interface Card extends CardFields {
  id: string;
  /** The number in the card's ref, such as 12 in T-12. */
  number: number;
  createdBy: string;
  lastChangedBy: string;
  createdAt: Instant;
  updatedAt: Instant;
  version: number;
}

export const DEFAULT_CARD_FIELDS = {
  summary: "",
  projectKey: null,
  tags: [],
  sensitivity: "normal",
  noteRefs: [],
  sourceRefs: [],
  priority: "P2",
  dueOn: null,
} satisfies Partial<CardFields>;

export function formatCaseRef(card: { number: number }): string {
  return `C-${card.number}`;
}

export function formatTaskRef(card: { number: number }): string {
  return `T-${card.number}`;
}

export function parseCardRef(text: string): { kind: CardKind; number: number } | undefined {
  const [, prefix, digits] = /^([CT])-(\d{1,15})$/.exec(text.toUpperCase()) ?? [];
  return digits ? { kind: prefix === "C" ? "case" : "task", number: Number(digits) } : undefined;
}

export function checkExpectedVersion(
  card: Pick<Card, "version">,
  expectedVersion: number | undefined,
): Decision {
  if (expectedVersion === undefined || expectedVersion === card.version) return accept();
  return refuse(
    "version_conflict",
    `This card was changed after you read it: it is at version ${card.version}, not ${expectedVersion}.`,
    "Look at what changed, then save your edit again.",
    { facts: { version: card.version } },
  );
}

export function chooseDomain(domains: string[], asked: string | undefined): Decision<string> {
  const domain = asked ?? domains[0];
  if (domain !== undefined && domains.includes(domain)) return accept(domain);
  return refuseField(
    "domain",
    `There is no domain "${asked ?? ""}".`,
    `Use one of ${domains.join(", ")}, or add it in Settings.`,
  );
}

export function isCaseIdOrRef(idOrRef: string): boolean {
  return parseCardRef(idOrRef)?.kind === "case" || idOrRef.startsWith("case_");
}
