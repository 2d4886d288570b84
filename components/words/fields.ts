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
  plannedOn: "planned day",
  caseId: "case",
  assignee: "assignee",
  notBefore: "start",
  dependsOn: "dependencies",
  wait: "wait",
  trackedLine: "notes",
  ...Object.fromEntries(POLICY_FIELDS.map((field) => [field, "policy"])),
};
