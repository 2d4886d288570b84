import type { TaskView } from "@/lib/contracts/views/cards";
import { useDesk } from "../data/desk";
import { useParticipants } from "../data/queries";
import { BindingProperty } from "../oversight/binding";
import { commaList } from "../ui/fields";
import { domainChoices } from "../words/intake";
import { PRIORITY, SENSITIVITY } from "../words/labels";
import { useOpenCases } from "./open-cases";
import { SelectProperty, TextProperty } from "./property";
import { TaskDates } from "./task-dates";
import type { Editing } from "./use-edit";

export function CardProperties({ editing, task }: { editing: Editing; task?: TaskView }) {
  const { card, save } = editing;
  const { domains } = useDesk().settings;
  return (
    <>
      <SelectProperty
        label="Priority"
        of={PRIORITY}
        value={card.priority}
        onChange={(priority) => save({ priority })}
      />
      {task && <Placement task={task} save={save} />}
      {!task?.case && (
        <SelectProperty
          label="Domain"
          of={domainChoices(domains)}
          value={card.domain}
          onChange={(domain) => save({ domain })}
        />
      )}
      <TextProperty
        label="Due"
        type="date"
        value={card.dueOn ?? ""}
        onSave={(day) => save({ dueOn: day || null })}
      />
      {task && <TaskDates task={task} save={save} />}
      <TextProperty
        label="Tags"
        value={card.tags.join(", ")}
        onSave={(tags) => save({ tags: commaList(tags) })}
      />
      <TextProperty
        label="Project"
        value={card.projectKey ?? ""}
        onSave={(key) => save({ projectKey: key.trim() || null })}
      />
      <SelectProperty
        label="Sensitivity"
        of={SENSITIVITY}
        value={card.sensitivity}
        onChange={(sensitivity) => save({ sensitivity })}
      />
      <BindingProperty editing={editing} />
      {card.sourceRefs.length > 0 && (
        <p className="pt-2 wrap-anywhere text-muted">From {card.sourceRefs.join(", ")}</p>
      )}
    </>
  );
}

type TaskProps = Pick<Editing, "save"> & { task: TaskView };

function Placement({ task, save }: TaskProps) {
  const cases = new Map([
    ["", "None"],
    ...[...useOpenCases(), ...(task.case ? [task.case] : [])].map(({ id, title }) => [id, title] as const),
  ]);
  const able = useParticipants().filter(
    ({ id, role }) => id === task.assignee || role === "worker" || role === "owner",
  );
  const assignees = new Map([["", "Anybody"], ...able.map(({ id, name }) => [id, name] as const)]);
  if (task.assignee && !assignees.has(task.assignee))
    assignees.set(task.assignee, able.length > 0 ? "Somebody retired" : "");
  return (
    <>
      <SelectProperty
        label="Case"
        of={[...cases]}
        value={task.caseId ?? ""}
        onChange={(id) => save({ caseId: id || null })}
      />
      <SelectProperty
        label="Assignee"
        of={[...assignees]}
        value={task.assignee ?? ""}
        onChange={(id) => save({ assignee: id || null })}
      />
    </>
  );
}
