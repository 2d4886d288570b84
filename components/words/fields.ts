import { operations } from "@/lib/contracts/operations";
import { includesAll } from "@/lib/domain/values";
import { POLICY_FIELDS } from "@/lib/domain/work/policy";

/** Fields that a person thinks of as one share a word. */
export const FIELD: Record<string, string> = {
  title: "title",
  summary: "summary",
  domain: "domain",
  projectKey: "project",
  tags: "tags",
  sensitivity: "sensitivity",
  noteRefs: "notes",
  sourceRefs: "sources",
  priority: "priority",
  dueOn: "deadline",
  dueKind: "deadline",
  leadDays: "deadline",
  plannedOn: "planned day",
  someday: "planned day",
  repeat: "repeat",
  estimateMinutes: "estimate",
  context: "context",
  owedTo: "person owed",
  caseId: "case",
  assignee: "assignee",
  notBefore: "start",
  dependsOn: "dependencies",
  wait: "wait",
  trackedLine: "notes",
  ...Object.fromEntries(POLICY_FIELDS.map((field) => [field, "policy"])),
};

const SETTABLE = Object.keys({ ...operations.updateTask.input.shape, ...operations.updateCase.input.shape });

/** Each word, with the fields that a grant must name to allow it. */
export const FIELD_GROUPS = [...new Set(Object.values(FIELD))].map((word) => ({
  word,
  fields: SETTABLE.filter((field) => FIELD[field] === word),
}));

const PART: Record<string, string> = {
  dueOn: "deadline’s date",
  dueKind: "kind of deadline",
  leadDays: "lead time",
  plannedOn: "planned date",
};

/** A group's word stands only for the whole group, so that a part is never taken for more than it is. */
export function sayFields(fields: string[]): string[] {
  const words = fields.map(
    (field) =>
      FIELD_GROUPS.find((group) => group.fields.includes(field) && includesAll(fields, group.fields))?.word ??
      PART[field] ??
      field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
  );
  return [...new Set(words)];
}
