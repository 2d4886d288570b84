import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { spellRepeat } from "@/lib/domain/agenda/repeat";
import { isTodo } from "@/lib/domain/work/policy";
import { isOpen } from "@/lib/domain/work/task";
import { Checklist, NewList } from "../agenda/checklist";
import { StageIcon, stageOf } from "../board/stage-icon";
import { useMay } from "../data/desk";
import { CaptureForm } from "../frame/capture";
import { Messages } from "../intake/message";
import { useMoves } from "../moves/context";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Row, Rows, Section } from "../ui/page";
import { OnDay } from "../ui/time";
import { LANE, STATUS } from "../words/labels";
import { CardLayout } from "./card-layout";
import { RefAndTitle } from "./card-link";
import { CardProperties } from "./properties";
import { SelectProperty } from "./property";
import { useEdit } from "./use-edit";

export function CaseCard({ card }: { card: CaseView }) {
  const editing = useEdit(card);
  const { moveCase } = useMoves();
  const mayAdd = useMay("createTask");
  return (
    <CardLayout
      editing={editing}
      crumb={card.taskCount > 0 && <Badge of={[`${card.tasksDone} of ${card.taskCount} done`, "plain"]} />}
      properties={
        <>
          <SelectProperty
            label="Lane"
            of={LANE}
            value={card.lane}
            onChange={(lane) => moveCase(card, lane)}
          />
          <CardProperties editing={editing} />
        </>
      }
    >
      <Section
        title="Tasks"
        action={
          card.tasks.length > 0 && (
            <Link href={`/board?view=tasks&case=${card.ref}`} className={buttonClass("quiet")}>
              Show on the board
            </Link>
          )
        }
      >
        <Rows>
          {card.tasks.map((task) => (
            <TaskLine key={task.id} task={task} />
          ))}
        </Rows>
        {mayAdd && <CaptureForm caseId={card.id} />}
      </Section>
      <Section title="Lists" action={<NewList caseId={card.id} />}>
        {card.lists.map((list) => (
          <Checklist key={list.heading} caseId={card.id} list={list} />
        ))}
      </Section>
      <Messages messages={card.messages} />
    </CardLayout>
  );
}

function TaskLine({ task }: { task: TaskRow }) {
  const { moveTask } = useMoves();
  const tickable = useMay("completeTask") && isTodo(task) && task.status !== "cancelled";
  const done = task.status === "closed";
  return (
    <Row actions={<Badge of={STATUS[task.status]} />}>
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
            <StageIcon stage={stageOf(task.status)} />
          </span>
        )}
        <RefAndTitle card={task}>
          {task.dueOn && isOpen(task.status) && (
            <p className="text-xs text-muted">
              Due <OnDay day={task.dueOn} />
              {task.repeat && `. ${spellRepeat(task.repeat)}`}
            </p>
          )}
        </RefAndTitle>
      </div>
    </Row>
  );
}
