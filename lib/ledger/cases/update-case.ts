import type { Parsed } from "@/lib/contracts/operations";
import { checkSensitivity } from "@/lib/domain/authority/authorise";
import { fail, must, refuseField } from "@/lib/domain/decision";
import { caseRef, checkVersion, chooseDomain, taskRef } from "@/lib/domain/work/card";
import { type Case, checkNothingLeftOpen, ENDED_LANES, type Lane } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import { changeCase } from "../cards/change";
import { findCase, findTask } from "../cards/find";
import type { Command, Writing } from "../context";
import { checkBinding } from "../guardrails/binding";
import { noteCardCorrection } from "../intake/corrections";
import { finish, transition } from "../tasks/move-task";
import { editTask } from "../tasks/update-task";
import { linksFromSummary } from "../vault/cards-of-note";
import { viewCase } from "./case-view";
import { positionAtTop, positionNear } from "./position";
import { openTasksOf, passDownToTasks } from "./tasks-of-case";

type Decisions = NonNullable<Parsed<"updateCase">["openTasks"]>;

export const updateCase: Command<"updateCase"> = {
  run(tx, { id, expectedVersion, lane, after, reason, openTasks = [], revive = [], ...fields }) {
    const before = findCase(tx, id);
    let card = before;
    must(checkVersion(card, expectedVersion));
    checkBinding(tx, card, fields);
    if (fields.domain !== undefined) must(chooseDomain(tx.settings.domains, fields.domain));
    if (fields.sensitivity) must(checkSensitivity(tx.actor, card.sensitivity, fields.sensitivity));

    card = changeCase(
      tx,
      card,
      { ...fields, ...linksFromSummary(tx, fields, card) },
      { type: "case.edited", reason },
    );
    if (fields.domain ?? fields.sensitivity) passDownToTasks(tx, card);

    const to = lane ?? card.lane;
    if (to !== card.lane && ENDED_LANES.includes(to)) endOpenTasks(tx, card, to, openTasks);
    else if (openTasks.length > 0)
      fail(refuseField("openTasks", "Open tasks are decided only when a case is moved to done or dropped."));

    if (to !== card.lane || after !== undefined) {
      card = changeCase(
        tx,
        card,
        { lane: to, position: positionAfter(tx, card, to, after) },
        { type: "case.moved", reason },
      );
    }
    reviveTasks(tx, card, revive);
    noteCardCorrection(tx, before, card);
    return viewCase(tx, card);
  },
};

function endOpenTasks(tx: Writing, card: Case, lane: Lane, decisions: Decisions): void {
  for (const { taskId, action, caseId = null } of decisions) {
    const task = findTask(tx, taskId);
    if (task.caseId !== card.id)
      fail(refuseField("openTasks", `${taskRef(task)} is not in ${caseRef(card)}.`));
    if (action === "complete") finish(tx, task, undefined, { repeat: null });
    else if (action === "move") editTask(tx, task, { caseId });
    else
      transition(
        tx,
        task,
        { to: "cancelled", reason: `Its case is ${lane}` },
        { droppedWith: lane === "dropped" ? card.id : null },
      );
  }
  must(checkNothingLeftOpen(card, openTasksOf(tx, card)));
}

function reviveTasks(tx: Writing, card: Case, ids: string[]): void {
  for (const task of ids.map((id) => findTask(tx, id))) {
    if (ENDED_LANES.includes(card.lane))
      fail(refuseField("revive", `${caseRef(card)} is ${card.lane}.`, "Send an open lane with it."));
    if (task.droppedWith !== card.id)
      fail(
        refuseField(
          "revive",
          `${taskRef(task)} was not cancelled by dropping ${caseRef(card)}.`,
          "Name only its droppedTasks.",
        ),
      );
    transition(tx, task, { to: isTodo(task) ? "ready" : "draft", reason: "Its case was revived" });
  }
}

function positionAfter(tx: Writing, card: Case, lane: Lane, after: string | null | undefined): string {
  if (!after) return positionAtTop(tx, card, lane);
  const leader = findCase(tx, after);
  if (leader.lane !== lane || leader.id === card.id) {
    fail(
      refuseField(
        "after",
        `${caseRef(leader)} is not another case in the lane ${lane}.`,
        "Read the lane again, and name a case in it.",
      ),
    );
  }
  return positionNear(tx, card, lane, leader.position);
}
