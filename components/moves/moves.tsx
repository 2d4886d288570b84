import { type ReactNode, useState } from "react";
import type { Input } from "@/lib/contracts/operations";
import type { CaseRow, TaskRow } from "@/lib/contracts/views/cards";
import { ENDED_LANES, type Lane } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import type { Status } from "@/lib/domain/work/task";
import { showRefusal, useAct } from "../data/act";
import { placeCase, placeTask } from "../data/optimistic";
import { api } from "../data/queries";
import { LANE, STATUS } from "../words/labels";
import { MovesContext } from "./context";
import { EndCaseDialog, formFor, MoveDialog, PolicyDialog, ReviveDialog } from "./dialogs";
import type { OpenTask } from "./end-case-dialog";

export function MovesProvider({ children }: { children: ReactNode }) {
  const act = useAct();
  const [dialog, setDialog] = useState<ReactNode>();
  const close = () => setDialog(undefined);
  const editPolicy = (task: TaskRow, handing = isTodo(task) || task.status === "draft") =>
    setDialog(<PolicyDialog taskRef={task.ref} handing={handing} onClose={close} />);

  const moveTask = async (task: TaskRow, to: Status) => {
    const send = (more: Partial<Input<"moveTask">> = {}) =>
      act(
        "moveTask",
        { id: task.id, to, ...more },
        {
          quiet: true,
          // A repeat that is done stays where it is.
          ...(task.repeat && to === "closed"
            ? { done: `${task.ref} is done for this time` }
            : {
                done: `${task.ref} is now ${STATUS[to][0].toLowerCase()}`,
                optimistic: (client) => placeTask(client, task, to),
              }),
        },
      );

    const needs = formFor(task, to);
    if (needs) {
      setDialog(<MoveDialog tasks={[task]} to={to} needs={needs} send={send} onClose={close} />);
      return;
    }
    const result = await send({ expectedVersion: task.version });
    if (result.ok) return;
    if (result.refusal.code === "not_ready") editPolicy(task, true);
    else showRefusal(result.refusal);
  };

  const moveCase = async (card: CaseRow, lane: Lane, after: string | null = null) => {
    const done = lane === card.lane ? `${card.ref} was reordered` : `${card.ref} moved to ${LANE[lane]}`;
    const send = (more: Partial<Input<"updateCase">>) =>
      act(
        "updateCase",
        { id: card.id, lane, after, ...more },
        { quiet: true, done, optimistic: (client) => placeCase(client, { ...card, lane }, after) },
      );

    const revived =
      card.lane === "dropped" &&
      !ENDED_LANES.includes(lane) &&
      (await api("getCase", { id: card.id }).catch(() => undefined));
    if (revived && revived.droppedTasks.length > 0) {
      setDialog(<ReviveDialog card={revived} send={(revive) => send({ revive })} onClose={close} />);
      return;
    }
    const result = await send({ expectedVersion: card.version });
    if (result.ok) return;
    if (result.refusal.code === "open_work_remains") {
      setDialog(
        <EndCaseDialog
          card={card}
          dropping={lane === "dropped"}
          open={result.refusal.facts?.openTasks as OpenTask[]}
          send={(openTasks) => send({ openTasks })}
          onClose={close}
        />,
      );
    } else showRefusal(result.refusal);
  };

  return (
    <MovesContext
      value={{
        moveTask: (...move) => void moveTask(...move),
        moveCase: (...move) => void moveCase(...move),
        editPolicy,
      }}
    >
      {children}
      {dialog}
    </MovesContext>
  );
}
