import type { Instant } from "../agenda/time";
import { accept, type Decision, refuseField } from "../decision";
import { pick } from "../values";
import type { Card, Priority } from "../work/card";
import { type Board, saySource } from "./source";
import type { OutsideWork } from "./work";

export const BOUND_FIELDS = ["title", "priority", "dueOn", "done"] as const;
export type BoundField = (typeof BOUND_FIELDS)[number];
export const SIDES = ["docket", "outside"] as const;

export type BoundValues = Pick<Card, "title" | "dueOn"> & { priority: Priority | null; done: boolean };

/** The outside issue, as it was last seen. One that has gone keeps what was known of it. */
export interface Counterpart {
  missing: boolean;
  at: Instant;
  values: (BoundValues & Pick<OutsideWork, "status" | "url">) | null;
}

export interface Binding {
  source: string;
  externalId: string;
  owners: Record<BoundField, (typeof SIDES)[number]>;
  counterpart: Counterpart | null;
}

export const BOUND_WORDS: Record<BoundField, string> = {
  title: "title",
  priority: "priority",
  dueOn: "deadline",
  done: "completion",
};

/** The binding with its issue as the boards now have it. A board or a row that could not be read changes nothing. */
export function lookedUp(binding: Binding, boards: Board[]): Binding {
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

/** An issue without a priority has no quarrel with any. */
export function differences(own: BoundValues, counterpart: Counterpart | null): BoundField[] {
  const theirs = counterpart?.missing === false ? counterpart.values : null;
  return BOUND_FIELDS.filter(
    (field) => theirs && own[field] !== theirs[field] && (field !== "priority" || theirs.priority !== null),
  );
}

/** Completion is only compared: no outside board can keep a task from being reviewed, or finish it. */
export function checkOwnsFields(
  { source, externalId, owners, counterpart }: Binding,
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
        `${externalId} in ${saySource(source)} owns its ${BOUND_WORDS[field]}.`,
        "Change it there, or give that field to Docket in the card's binding.",
      )
    : accept();
}
