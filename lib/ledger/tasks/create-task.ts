import type { ParsedOperationInput } from "@/lib/contracts/operations";
import { parseCaptureLine, checkCapture } from "@/lib/domain/capture/parse-capture";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { pickChangedFields, pick } from "@/lib/domain/values";
import { DEFAULT_CARD_FIELDS } from "@/lib/domain/work/card";
import { decideInitialTaskState, NEW_TASK_DEFAULTS } from "@/lib/domain/work/new-task";
import { TODO_POLICY } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { initialAuditFields, reopenCaseForOpenTask } from "../cards/change";
import type { CommandHandler, QueryHandler, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { taskRows } from "../tables";
import { setTaskDependencies } from "./dependencies";
import { resolveTaskFields, resolvePolicy } from "./resolve-request";
import { viewTask } from "./task-view";

const DEFAULT_TASK_FIELDS = { ...DEFAULT_CARD_FIELDS, ...NEW_TASK_DEFAULTS, ...TODO_POLICY };

export const createTask: CommandHandler<"createTask"> = {
  run: (tx, request) => viewTask(tx, addTask(tx, request)),
};

/** Where a new task came from, and its state there. A request can never set these fields. */
export type TaskOriginFields = Partial<
  Pick<Task, "unverified" | "trackedLine" | "imported" | "status" | "wait" | "completedOn" | "movedAt">
>;

export function addTask(
  tx: WriteContext,
  request: ParsedOperationInput<"createTask">,
  origin: TaskOriginFields = {},
): Task {
  const { title, status, dependsOn } = request;
  const requested = resolveTaskFields(tx, request);
  const policy = resolvePolicy(tx, request, title);
  const state = unwrapOrThrow(decideInitialTaskState(policy, status, tx.actor, tx.settings.ownEffects));
  const fields = { ...requested, ...state, ...origin, title };
  const row = {
    id: newId("task", tx.now),
    ...DEFAULT_TASK_FIELDS,
    movedAt: tx.now,
    ...fields,
    ...initialAuditFields(tx),
  };
  reopenCaseForOpenTask(tx, row);
  const task = { ...row, number: taskRows.insert(tx.db, row) };

  const linked = dependsOn && setTaskDependencies(tx, task, dependsOn).after;
  recordEvent(tx, task.id, "task.created", {
    after: { ...pickChangedFields<Partial<Task>>(DEFAULT_TASK_FIELDS, fields), ...linked },
  });
  return task;
}

export const readCapture: QueryHandler<"readCapture"> = ({ now, today, settings }, { text }) => {
  const capture = parseCaptureLine(text, { ...settings, now, today });
  unwrapOrThrow(checkCapture(capture));
  const guesses = capture.guesses.map((guess) => pick(guess, ["text", "says", "doubt", "otherDay"]));
  return { ...capture, today, fields: { ...capture.fields }, guesses };
};
