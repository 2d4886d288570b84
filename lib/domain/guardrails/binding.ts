import type { Instant } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { pick } from "../values";
import type { Card, Priority } from "../work/card";
import { type BoardSnapshot, formatSourceName } from "./source";
import type { OutsideWorkItem } from "./work-item";

export const BINDING_FIELDS = ["title", "priority", "dueOn", "done"] as const;
export type BindingField = (typeof BINDING_FIELDS)[number];
export const BINDING_SIDES = ["docket", "outside"] as const;

export type BindingFieldValues = Pick<Card, "title" | "dueOn"> & { priority: Priority | null; done: boolean };

/** The last known state of the outside issue that a card is bound to. A missing issue keeps its last values. */
export interface BoundIssueSnapshot {
  missing: boolean;
  at: Instant;
  values: (BindingFieldValues & Pick<OutsideWorkItem, "status" | "url">) | null;
}

export interface IssueBinding {
  source: string;
  externalId: string;
  owners: Record<BindingField, (typeof BINDING_SIDES)[number]>;
  counterpart: BoundIssueSnapshot | null;
}

export const BINDING_FIELD_LABELS: Record<BindingField, string> = {
  title: "title",
  priority: "priority",
  dueOn: "deadline",
  done: "completion",
};

/**
 * Updates a binding with its issue's current values. If the board or the issue's row could not be read, the binding is
 * returned unchanged.
 */
export function refreshBinding(binding: IssueBinding, boards: BoardSnapshot[]): IssueBinding {
  const { source, externalId, counterpart } = binding;
  const board = boards.find((one) => one.source === source && one.problem === null);
  if (!board || board.skipped.some(({ row }) => row === externalId)) return binding;
  const work = board.work.find(({ id }) => id === externalId);
  const values = work && {
    ...pick(work, ["title", "priority", "dueOn", "status", "url"]),
    done: work.stage === "done",
  };
  return {
    ...binding,
    counterpart: { missing: !work, at: board.checkedAt, values: values ?? counterpart?.values ?? null },
  };
}

/** Lists the fields in which a card and its outside issue differ. An issue with no priority matches any priority. */
export function differingBindingFields(
  own: BindingFieldValues,
  counterpart: BoundIssueSnapshot | null,
): BindingField[] {
  const theirs = counterpart?.missing === false ? counterpart.values : null;
  return BINDING_FIELDS.filter(
    (field) => theirs && own[field] !== theirs[field] && (field !== "priority" || theirs.priority !== null),
  );
}

/**
 * Refuses an edit to a field that the outside board owns. Completion is compared but never enforced, so an outside
 * board can neither block a task's review nor finish the task.
 */
export function checkDocketOwnsFields(
  { source, externalId, owners, counterpart }: IssueBinding,
  changed: Partial<Card>,
): Decision {
  const field = (["title", "priority", "dueOn"] as const).find(
    (name) =>
      owners[name] === "outside" &&
      changed[name] !== undefined &&
      changed[name] !== counterpart?.values?.[name],
  );
  return field && !counterpart?.missing
    ? refuseField(
        field,
        `${externalId} in ${formatSourceName(source)} owns its ${BINDING_FIELD_LABELS[field]}.`,
        "Change it there, or give that field to Docket in the card's binding.",
      )
    : accept();
}
