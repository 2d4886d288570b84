import type { CaseView, TaskRow } from "@/lib/contracts/views/cards";
import { isTodo } from "@/lib/domain/work/policy";
import { StageIcon, stageOf } from "../board/stage-icon";
import { useAct } from "../data/act";
import { useMay } from "../data/desk";
import { Messages } from "../intake/message";
import { useMoves } from "../moves/context";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, Submit } from "../ui/form";
import { Link } from "../ui/link";
import { Row, Rows, Section } from "../ui/page";
import { LANE, STATUS } from "../words/labels";
import { CardLayout } from "./card-layout";
import { RefAndTitle } from "./card-link";
import { CardProperties } from "./properties";
import { SelectProperty } from "./property";
import { useEdit } from "./use-edit";

export function CaseCard({ card }: { card: CaseView }) {
  const act = useAct();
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
        {mayAdd && (
          <Form
            resets
            className="flex flex-wrap items-start gap-2"
            submit={(typed) =>
              act("createTask", { title: typed.text("title"), caseId: card.id }, { quiet: true })
            }
          >
            <TextField hideLabel label="New task" name="title" placeholder="Add a task" className="flex-1" />
            <Submit look="plain">Add</Submit>
          </Form>
        )}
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
        <RefAndTitle card={task} />
      </div>
    </Row>
  );
}
