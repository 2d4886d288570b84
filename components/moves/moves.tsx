import type { PropsWithChildren } from "react";
import type { OperationInput } from "@/lib/contracts/operations";
import type { CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import { ENDED_LANES, type Lane } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { TaskStatus } from "@/lib/domain/work/task";
import { moveCachedCase, moveCachedTask } from "../data/optimistic";
import { tryApi } from "../data/queries";
import { showRefusalToast, useApiMutation } from "../data/use-api-mutation";
import { LANE_LABELS, TASK_STATUS_BADGES } from "../labels/labels";
import { CardMovesContext } from "./context";
import {
  LazyEndCaseDialog,
  getRequiredMoveForm,
  LazyMoveTaskDialog,
  LazyPolicyDialog,
  LazyReviveCaseDialog,
  type MoveDetails,
} from "./dialogs";
import type { OpenTask } from "./end-case-dialog";
import { useCardDialog } from "./use-card-dialog";

export function CardMovesProvider({ children }: PropsWithChildren) {
  const act = useApiMutation();
  const { dialog, open, close } = useCardDialog();
  const editPolicy = (task: TaskRow, handing = isTodo(task) || task.status === "draft") =>
    open(task, <LazyPolicyDialog taskRef={task.ref} handing={handing} onClose={close} />);

  const moveTask = async (task: TaskRow, to: TaskStatus) => {
    const send = (more: MoveDetails = {}) =>
      act(
        "moveTask",
        { id: task.id, to, ...more },
        {
          quiet: true,
          // Completing a repeating task leaves it in the same column, so there is no optimistic move.
          ...(task.repeat && to === "closed"
            ? { done: `${task.ref} is done for this time` }
            : {
                done: `${task.ref} is now ${TASK_STATUS_BADGES[to][0].toLowerCase()}`,
                optimistic: (client) => moveCachedTask(client, task, to),
              }),
        },
      );

    const needs = getRequiredMoveForm(task, to);
    if (needs) {
      open(task, <LazyMoveTaskDialog tasks={[task]} to={to} needs={needs} send={send} onClose={close} />);
      return;
    }
    const result = await send({ expectedVersion: task.version });
    if (result.ok) return;
    if (result.refusal.code === "not_ready") editPolicy(task, true);
    else showRefusalToast(result.refusal);
  };

  const moveCase = async (card: CaseRow, lane: Lane, after: string | null = null) => {
    const done =
      lane === card.lane ? `${card.ref} was reordered` : `${card.ref} moved to ${LANE_LABELS[lane]}`;
    const send = (more: Partial<OperationInput<"updateCase">>) =>
      act(
        "updateCase",
        { id: card.id, lane, after, ...more },
        { quiet: true, done, optimistic: (client) => moveCachedCase(client, { ...card, lane }, after) },
      );

    const revived =
      card.lane === "dropped" && !ENDED_LANES.includes(lane) && (await tryApi("getCase", { id: card.id }));
    if (revived && revived.droppedTasks.length > 0) {
      open(card, <LazyReviveCaseDialog card={revived} send={(revive) => send({ revive })} onClose={close} />);
      return;
    }
    const result = await send({ expectedVersion: card.version });
    if (result.ok) return;
    if (result.refusal.code === "open_work_remains") {
      open(
        card,
        <LazyEndCaseDialog
          card={card}
          dropping={lane === "dropped"}
          open={result.refusal.facts?.openTasks as OpenTask[]}
          send={(openTasks) => send({ openTasks })}
          onClose={close}
        />,
      );
    } else showRefusalToast(result.refusal);
  };

  return (
    <CardMovesContext value={{ moveTask, moveCase, editPolicy }}>
      {children}
      {dialog}
    </CardMovesContext>
  );
}
