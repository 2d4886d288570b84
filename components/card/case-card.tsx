import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { isTodo } from "@/lib/domain/work/policy";
import { isOpenStatus } from "@/lib/domain/work/task";
import { Checklist, NewChecklistButton } from "../agenda/checklist";
import { BoardStageIcon, statusToBoardStage } from "../board/stage-icon";
import { useCan } from "../data/session";
import { MessagesSection } from "../intake/message";
import { SuggestionsSection } from "../intake/suggestions";
import { LANE_LABELS, TASK_STATUS_BADGES } from "../labels/labels";
import { useCardMoves } from "../moves/context";
import { QuickAddTaskForm } from "../shell/capture";
import { Badge } from "../ui/badge";
import { ButtonLink } from "../ui/link";
import { ListRow, RowList, PageSection, Hint } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { CardLayout } from "./card-layout";
import { CardRefAndTitle } from "./card-link";
import { CardProperties } from "./properties";
import { SelectPropertyRow } from "./property";
import { useCardEditor } from "./use-card-editor";

export function CaseDetail({ card }: { card: CaseView }) {
  const editor = useCardEditor(card);
  const { moveCase } = useCardMoves();
  const mayAdd = useCan("createTask");
  return (
    <CardLayout
      editor={editor}
      crumb={card.taskCount > 0 && <Badge of={[`${card.tasksDone} of ${card.taskCount} done`, "plain"]} />}
      properties={
        <>
          <SelectPropertyRow
            label="Lane"
            of={LANE_LABELS}
            value={card.lane}
            onChange={(lane) => moveCase(card, lane)}
          />
          <CardProperties editor={editor} />
        </>
      }
    >
      <SuggestionsSection card={card.id} />
      <PageSection
        title="Tasks"
        action={
          card.tasks.length > 0 && (
            <ButtonLink href={`/board?view=tasks&case=${card.ref}`} look="quiet">
              Show on the board
            </ButtonLink>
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
  const tickable = useCan("completeTask") && isTodo(task) && task.status !== "cancelled";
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
            <Hint>
              Due <RelativeDay day={task.dueOn} time={task.dueAt} />
              {task.repeat && `. ${formatRepeat(task.repeat)}`}
            </Hint>
          )}
        </CardRefAndTitle>
      </div>
    </ListRow>
  );
}
