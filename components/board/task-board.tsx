import { toast } from "sonner";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { COLUMNS } from "@/lib/domain/work/lifecycle";
import { useAct } from "../data/act";
import { useDesk, useMay } from "../data/desk";
import { useList } from "../data/queries";
import { useMoves } from "../moves/context";
import { type Place, STATUSES_IN, statusOnDrop, TITLE, whyNot } from "./columns";
import { taskFace } from "./faces";
import { keepInSight, taskFieldsUnder } from "./in-sight";
import { Kanban } from "./kanban";
import { Lane, LANE_READING } from "./lane";
import { type Filter, isNarrowed, taskColumnQuery } from "./queries";
import { SelectedTasks, useMoveSelected } from "./selected-tasks";
import { useSelection } from "./selection";

const EMPTY: Record<Place, string> = {
  draft: "Tasks that are still being written.",
  ready: "To-dos, and tasks that an agent can claim. Add one with +.",
  inProgress: "What somebody is working on.",
  waiting: "What is held up.",
  inReview: "Submitted work, until it is judged.",
  done: "Accepted and closed work.",
  cancelled: "Nothing has been cancelled.",
};

export function TaskBoard({ filter, withCancelled }: { filter: Filter; withCancelled: boolean }) {
  const { me } = useDesk();
  const { moveTask } = useMoves();
  const { count, countWith } = useSelection();
  const [moveSelected, dialog] = useMoveSelected();
  const drop = (card: TaskRow, place: Place) => {
    const to = statusOnDrop(card, place, me);
    if (countWith(card) > 1) moveSelected(place);
    else if (to) moveTask(card, to);
    else toast.error(whyNot(card, place));
  };
  return (
    <>
      <Kanban<TaskRow>
        face={taskFace}
        countWith={countWith}
        onDrop={({ card, lane }, slot) => {
          if (slot.lane !== lane) drop(card, slot.lane as Place);
        }}
      >
        {(held) =>
          keysOf(withCancelled ? STATUSES_IN : COLUMNS).map((place) => (
            <TaskLane key={place} place={place} filter={filter} held={held} />
          ))
        }
      </Kanban>
      {count > 0 && <SelectedTasks move={moveSelected} />}
      {dialog}
    </>
  );
}

function TaskLane({ place, filter, held }: { place: Place; filter: Filter; held: TaskRow | undefined }) {
  const act = useAct();
  const { me } = useDesk();
  const list = useList("listTasks", taskColumnQuery(place, filter), LANE_READING);
  const may = useMay("moveTask");
  const add = async (title: string, status: "draft" | "ready") => {
    const added = await act("createTask", { title, status, ...taskFieldsUnder(filter) }, { quiet: true });
    if (added.ok) keepInSight(filter, title);
    return added;
  };
  return (
    <Lane
      id={place}
      title={TITLE[place]}
      empty={isNarrowed(filter) ? "Nothing here matches." : EMPTY[place]}
      list={list}
      onRequest={place === "done" || place === "cancelled"}
      face={taskFace}
      held={held}
      welcomes={held !== undefined && statusOnDrop(held, place, me) !== undefined}
      movable={may}
      add={
        may && (place === "draft" || place === "ready")
          ? { noun: "task", send: (title) => add(title, place) }
          : undefined
      }
    />
  );
}
