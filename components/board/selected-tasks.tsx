import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { Input } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { useOpenCases } from "../card/open-cases";
import { useDesk } from "../data/desk";
import { placeTask } from "../data/optimistic";
import { useParticipants } from "../data/queries";
import { formFor, MoveDialog } from "../moves/dialogs";
import { type Place, STATUSES_IN, statusOnDrop, TITLE, whyNot } from "./columns";
import { useSelection } from "./selection";
import { SelectionBar } from "./selection-bar";
import { sayRefs, useBulk, useCardSetters } from "./use-bulk";

/** Moves the selected tasks that can go there. What the move needs is asked once, for all of them. */
export function useMoveSelected(): [move: (place: Place) => void, dialog: ReactNode] {
  const { me } = useDesk();
  const selection = useSelection();
  const bulk = useBulk();
  const [dialog, setDialog] = useState<ReactNode>();

  const move = (place: Place) => {
    const elsewhere = (selection.cards() as TaskRow[]).filter(
      ({ status }) => !STATUSES_IN[place].includes(status),
    );
    const moves = elsewhere.flatMap((task) => {
      const to = statusOnDrop(task, place, me);
      return to ? { ...task, to, needs: formFor(task, to) } : [];
    });
    const [stuck, ...alsoStuck] = elsewhere.filter((task) => !statusOnDrop(task, place, me));
    if (stuck)
      toast.error(`${whyNot(stuck, place)}${alsoStuck.length > 0 ? ` Nor can ${sayRefs(alsoStuck)}.` : ""}`);
    if (moves.length === 0) return;

    const asking = moves.find(({ needs }) => needs);
    const send = async (more: Partial<Input<"moveTask">> = {}) => {
      const result = await bulk(moves, {
        noun: "task",
        did: `moved to ${TITLE[place]}`,
        quiet: asking !== undefined,
        callFor: (task) => ({
          name: "moveTask",
          input: { id: task.id, to: task.to, ...(task.needs && shareOf(task, moves, more)) },
        }),
        optimistic(client) {
          // A repeat that is done stays where it is.
          for (const task of moves)
            if (!(task.repeat && task.to === "closed")) placeTask(client, task, task.to);
        },
      });
      if (result.ok) selection.clear();
      return result;
    };
    if (!asking?.needs) return void send();
    setDialog(
      <MoveDialog
        tasks={moves}
        to={asking.to}
        needs={asking.needs}
        send={send}
        onClose={() => setDialog(undefined)}
      />,
    );
  };
  return [move, dialog];
}

/** A ticked note goes with the tasks that link to it, and with all of them if none does. */
function shareOf(
  task: TaskRow,
  all: TaskRow[],
  more: Partial<Input<"moveTask">>,
): Partial<Input<"moveTask">> {
  const { closeout } = more;
  if (typeof closeout !== "object") return more;
  const links = (one: TaskRow, path: string) => one.noteRefs.some((note) => note.path === path);
  const noteRefs = closeout.noteRefs?.filter(
    ({ path }) => links(task, path) || !all.some((one) => links(one, path)),
  );
  return { closeout: { ...closeout, noteRefs, log: noteRefs?.length ? closeout.log : undefined } };
}

export function SelectedTasks({ move }: { move: (place: Place) => void }) {
  const { cards } = useSelection();
  const bulk = useBulk();
  const edit = (patch: Omit<Input<"updateTask">, "id">, did: string) =>
    void bulk(cards(), {
      noun: "task",
      did,
      callFor: ({ id }) => ({ name: "updateTask", input: { id, ...patch } }),
    });
  const able = useParticipants().filter(({ role }) => role === "worker" || role === "owner");
  const cases = useOpenCases();
  return (
    <SelectionBar
      noun="task"
      setters={[
        {
          label: "Move to",
          shortcut: "m",
          choices: keysOf(TITLE).flatMap((place) =>
            place === "inReview" ? [] : [[TITLE[place], () => move(place)]],
          ),
        },
        ...useCardSetters(edit),
        {
          label: "Assignee",
          choices: [{ id: null, name: "Anybody" }, ...able].map(({ id, name }) => [
            name,
            () => edit({ assignee: id }, id ? `assigned to ${name}` : "open to anybody"),
          ]),
        },
        {
          label: "Case",
          choices: [{ id: null, title: "None" }, ...cases].map(({ id, title }) => [
            title,
            () => edit({ caseId: id }, id ? `put in “${title}”` : "left without a case"),
          ]),
        },
      ]}
    />
  );
}
