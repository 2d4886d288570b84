import { toast } from "sonner";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { keysOf } from "@/lib/domain/values";
import { STATUSES_BY_COLUMN } from "@/lib/domain/work/lifecycle";
import { usePagedList } from "../data/queries";
import { useSession, useCan } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { useCardMoves } from "../moves/context";
import { renderTaskTile } from "./card-tiles";
import {
  type TaskColumnId,
  TASK_COLUMN_STATUSES,
  getStatusAfterDrop,
  TASK_COLUMN_TITLES,
  explainRefusedDrop,
} from "./columns";
import { taskDefaultsFromFilter } from "./filter-defaults";
import { Kanban } from "./kanban";
import { BoardLane, LANE_QUERY_OPTIONS } from "./lane";
import { type BoardFilter, taskColumnQuery } from "./queries";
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
  const drop = (card: TaskRow, column: TaskColumnId) => {
    const to = getStatusAfterDrop(card, column, me);
    if (countWith(card) > 1) moveSelected(column);
    else if (to) moveTask(card, to);
    else toast.error(explainRefusedDrop(card, column));
  };
  return (
    <>
      <Kanban<TaskRow>
        renderCard={renderTaskTile}
        countWith={countWith}
        onDrop={({ card, lane }, target) => {
          if (target.lane !== lane) drop(card, target.lane as TaskColumnId);
        }}
      >
        {(dragged) =>
          keysOf(withCancelled ? TASK_COLUMN_STATUSES : STATUSES_BY_COLUMN).map((column) => (
            <TaskLane key={column} column={column} filter={filter} dragged={dragged} />
          ))
        }
      </Kanban>
      {count > 0 && <SelectedTasksToolbar move={moveSelected} />}
      {dialog}
    </>
  );
}

function TaskLane({
  column,
  filter,
  dragged,
}: {
  column: TaskColumnId;
  filter: BoardFilter;
  dragged?: TaskRow;
}) {
  const act = useFormMutation();
  const { me } = useSession();
  const list = usePagedList("listTasks", taskColumnQuery(column, filter), LANE_QUERY_OPTIONS);
  const may = useCan("moveTask");
  const status = column === "draft" || column === "ready" ? column : undefined;
  const send = (title: string) => act("createTask", { title, status, ...taskDefaultsFromFilter(filter) });
  return (
    <BoardLane
      id={column}
      title={TASK_COLUMN_TITLES[column]}
      filter={filter}
      empty={EMPTY_COLUMN_TEXT[column]}
      list={list}
      onRequest={column === "done" || column === "cancelled"}
      renderCard={renderTaskTile}
      dragged={dragged}
      acceptsDrop={dragged !== undefined && getStatusAfterDrop(dragged, column, me) !== undefined}
      movable={may}
      add={may && status !== undefined && { noun: "task", send }}
    />
  );
}
