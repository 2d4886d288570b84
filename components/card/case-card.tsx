import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { isTodo } from "@/lib/domain/work/policy";
import { isOpenStatus } from "@/lib/domain/work/task";
import { Checklist, NewChecklistButton } from "../agenda/checklist";
import { BoardStageIcon, statusToBoardStage } from "../board/stage-icon";
import { useHasPermission } from "../data/session";
import { QuickAddTaskForm } from "../shell/capture";
import { MessagesSection } from "../intake/message";
import { useCardMoves } from "../moves/context";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { ListRow, RowList, PageSection } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { LANE_LABELS, TASK_STATUS_BADGES } from "../labels/labels";
import { CardLayout } from "./card-layout";
import { CardRefAndTitle } from "./card-link";
import { CardProperties } from "./properties";
import { SelectPropertyRow } from "./property";
import { useCardEditor } from "./use-card-editor";

export function CaseDetail({ card }: { card: CaseView }) {
  const editing = useCardEditor(card);
  const { moveCase } = useCardMoves();
  const mayAdd = useHasPermission("createTask");
  return (
    <CardLayout
      editing={editing}
      crumb={card.taskCount > 0 && <Badge of={[`${card.tasksDone} of ${card.taskCount} done`, "plain"]} />}
      properties={
        <>
          <SelectPropertyRow
            label="Lane"
            of={LANE_LABELS}
            value={card.lane}
            onChange={(lane) => moveCase(card, lane)}
          />
          <CardProperties editing={editing} />
        </>
      }
    >
      <PageSection
        title="Tasks"
        action={
          card.tasks.length > 0 && (
            <Link href={`/board?view=tasks&case=${card.ref}`} className={buttonClass("quiet")}>
              Show on the board
            </Link>
          )
        }
      >
        <RowList>
          {card.tasks.map((task) => (
            <CaseTaskRow key={task.id} task={task} />
          ))}
        </RowList>
        {mayAdd && <QuickAddTaskForm caseId={card.id} />}
      </PageSection>
      <PageSection title="Lists" action={<NewChecklistButton caseId={card.id} />}>
        {card.lists.map((list) => (
          <Checklist key={list.heading} caseId={card.id} list={list} />
        ))}
      </PageSection>
      <MessagesSection messages={card.messages} />
    </CardLayout>
  );
}

function CaseTaskRow({ task }: { task: TaskRow }) {
  const { moveTask } = useCardMoves();
  const tickable = useHasPermission("completeTask") && isTodo(task) && task.status !== "cancelled";
  const done = task.status === "closed";
  return (
    <ListRow actions={<Badge of={TASK_STATUS_BADGES[task.status]} />}>
      <div className="flex items-start gap-3">
        {tickable ? (
          <input
            type="checkbox"
            aria-label={`${task.title} is done`}
            className="mt-0.5 size-4 shrink-0"
            checked={done}
            onChange={() => moveTask(task, done ? "ready" : "closed")}
          />
        ) : (
          <span className="mt-0.5">
            <BoardStageIcon stage={statusToBoardStage(task.status)} />
          </span>
        )}
        <CardRefAndTitle card={task}>
          {task.dueOn && isOpenStatus(task.status) && (
            <p className="text-xs text-muted">
              Due <RelativeDay day={task.dueOn} />
              {task.repeat && `. ${formatRepeat(task.repeat)}`}
            </p>
          )}
        </CardRefAndTitle>
      </div>
    </ListRow>
  );
}
