import { toast } from "sonner";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { STATUSES_BY_COLUMN } from "@/lib/domain/work/lifecycle";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useHasPermission } from "../data/session";
import { usePagedList } from "../data/queries";
import { useCardMoves } from "../moves/context";
import {
  type TaskColumnId,
  TASK_COLUMN_STATUSES,
  getStatusAfterDrop,
  TASK_COLUMN_TITLES,
  explainRefusedDrop,
} from "./columns";
import { renderTaskTile } from "./card-tiles";
import { clearSearchIfCardHidden, taskDefaultsFromFilter } from "./filter-defaults";
import { Kanban } from "./kanban";
import { BoardLane, LANE_QUERY_OPTIONS } from "./lane";
import { type BoardFilter, hasActiveFilters, taskColumnQuery } from "./queries";
import { SelectedTasksToolbar, useMoveSelectedTasks } from "./selected-tasks";
import { useCardSelection } from "./selection";

const EMPTY_COLUMN_TEXT: Record<TaskColumnId, string> = {
  draft: "Tasks that are still being written.",
  ready: "To-dos, and tasks that an agent can claim. Add one with +.",
  inProgress: "What somebody is working on.",
  waiting: "What is held up.",
  inReview: "Submitted work, until it is judged.",
  done: "Accepted and closed work.",
  cancelled: "Nothing has been cancelled.",
};

export function TaskBoard({ filter, withCancelled }: { filter: BoardFilter; withCancelled: boolean }) {
  const { me } = useSession();
  const { moveTask } = useCardMoves();
  const { count, countWith } = useCardSelection();
  const [moveSelected, dialog] = useMoveSelectedTasks();
  const drop = (card: TaskRow, place: TaskColumnId) => {
    const to = getStatusAfterDrop(card, place, me);
    if (countWith(card) > 1) moveSelected(place);
    else if (to) moveTask(card, to);
    else toast.error(explainRefusedDrop(card, place));
  };
  return (
    <>
      <Kanban<TaskRow>
        face={renderTaskTile}
        countWith={countWith}
        onDrop={({ card, lane }, slot) => {
          if (slot.lane !== lane) drop(card, slot.lane as TaskColumnId);
        }}
      >
        {(held) =>
          keysOf(withCancelled ? TASK_COLUMN_STATUSES : STATUSES_BY_COLUMN).map((place) => (
            <TaskLane key={place} place={place} filter={filter} held={held} />
          ))
        }
      </Kanban>
      {count > 0 && <SelectedTasksToolbar move={moveSelected} />}
      {dialog}
    </>
  );
}

function TaskLane({
  place,
  filter,
  held,
}: {
  place: TaskColumnId;
  filter: BoardFilter;
  held: TaskRow | undefined;
}) {
  const act = useApiMutation();
  const { me } = useSession();
  const list = usePagedList("listTasks", taskColumnQuery(place, filter), LANE_QUERY_OPTIONS);
  const may = useHasPermission("moveTask");
  const add = async (title: string, status: "draft" | "ready") => {
    const added = await act(
      "createTask",
      { title, status, ...taskDefaultsFromFilter(filter) },
      { quiet: true },
    );
    if (added.ok) clearSearchIfCardHidden(filter, title);
    return added;
  };
  return (
    <BoardLane
      id={place}
      title={TASK_COLUMN_TITLES[place]}
      empty={hasActiveFilters(filter) ? "Nothing here matches." : EMPTY_COLUMN_TEXT[place]}
      list={list}
      onRequest={place === "done" || place === "cancelled"}
      face={renderTaskTile}
      held={held}
      welcomes={held !== undefined && getStatusAfterDrop(held, place, me) !== undefined}
      movable={may}
      add={
        may && (place === "draft" || place === "ready")
          ? { noun: "task", send: (title) => add(title, place) }
          : undefined
      }
    />
  );
}
