import type { Parsed } from "@/lib/contracts/operations";
import { captureIn, checkCapture } from "@/lib/domain/capture/read-capture";
import { must } from "@/lib/domain/decision";
import { changesTo, pick } from "@/lib/domain/values";
import { BLANK_CARD } from "@/lib/domain/work/card";
import { decideStart, UNTOUCHED_TASK } from "@/lib/domain/work/new-task";
import { TODO_POLICY } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { firstVersion } from "../cards/change";
import type { Command, Query, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { taskRows } from "../tables";
import { setDependencies } from "./dependencies";
import { requestedFields, requestedPolicy } from "./read-request";
import { viewTask } from "./task-view";

const BLANK_TASK = { ...BLANK_CARD, ...UNTOUCHED_TASK, ...TODO_POLICY };

export const createTask: Command<"createTask"> = { run: (tx, request) => viewTask(tx, addTask(tx, request)) };

/** What Docket knows of where a task came from and how far it had got there, which no request can claim. */
export type Origin = Partial<
  Pick<Task, "unverified" | "trackedLine" | "imported" | "status" | "wait" | "completedOn" | "movedAt">
>;

export function addTask(tx: Writing, request: Parsed<"createTask">, origin: Origin = {}): Task {
  const { title, status, dependsOn } = request;
  const fields = {
    ...requestedFields(tx, request),
    ...must(decideStart(requestedPolicy(tx, request, title), status, tx.actor, tx.settings.ownEffects)),
    ...origin,
    title,
  };
  const row = { id: newId("task", tx.now), ...BLANK_TASK, movedAt: tx.now, ...fields, ...firstVersion(tx) };
  const task = { ...row, number: taskRows.insert(tx.db, row) };

  const linked = dependsOn && setDependencies(tx, task, dependsOn).after;
  record(tx, task.id, "task.created", {
    after: { ...changesTo<Partial<Task>>(BLANK_TASK, fields), ...linked },
  });
  return task;
}

export const readCapture: Query<"readCapture"> = ({ today, settings }, { text }) => {
  const capture = captureIn(text, { ...settings, today });
  must(checkCapture(capture));
  const guesses = capture.guesses.map((guess) => pick(guess, ["text", "says", "doubt"]));
  return { today, title: capture.title, fields: { ...capture.fields }, guesses };
};
