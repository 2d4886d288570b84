import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { spellMinutes } from "@/lib/domain/agenda/clock";
import { spellRepeat } from "@/lib/domain/agenda/repeat";
import { dayIn, startOfDay } from "@/lib/domain/agenda/time";
import { counted } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { isTodo } from "@/lib/domain/work/policy";
import { useDesk } from "../data/desk";
import { domainChoices } from "../words/intake";
import { ButtonProperty, SelectProperty, TextProperty } from "./property";
import { RepeatDialog } from "./repeat-dialog";
import type { Editing } from "./use-edit";

const ESTIMATES = [5, 10, 15, 30, 45, 60, 90, 120, 180, 240, 480];
const LEADS = [0, 1, 2, 3, 5, 7, 14, 30, 60, 90];

export function TaskDates({ task, save }: Pick<Editing, "save"> & { task: TaskView }) {
  const { timeZone, contexts } = useDesk().settings;
  const [repeating, setRepeating] = useState(false);
  return (
    <>
      {task.dueOn && (
        <>
          <SelectProperty
            label="Deadline is"
            of={{ soft: "Soft", hard: "Hard" }}
            value={task.dueKind}
            onChange={(dueKind) => save({ dueKind })}
          />
          <SelectProperty
            label="Comes up"
            of={numberChoices(LEADS, task.leadDays, (days) =>
              days === 0 ? "On the day" : `${counted(days, "day")} before`,
            )}
            value={String(task.leadDays)}
            onChange={(days) => save({ leadDays: Number(days) })}
          />
        </>
      )}
      <ButtonProperty
        label="Repeats"
        value={task.repeat && spellRepeat(task.repeat)}
        onClick={() => setRepeating(true)}
      />
      <TextProperty
        label="Planned"
        type="date"
        value={task.plannedOn ?? ""}
        onSave={(day) => save({ plannedOn: day || null })}
      />
      {!isTodo(task) && (
        <TextProperty
          label="Not before"
          type="date"
          value={task.notBefore ? dayIn(timeZone, task.notBefore) : ""}
          onSave={(day) => save({ notBefore: /^\d{4}-/.test(day) ? startOfDay(timeZone, day) : day || null })}
        />
      )}
      <SelectProperty
        label="When"
        of={{ now: "Any time", someday: "Someday" }}
        value={task.someday ? "someday" : "now"}
        onChange={(when) => save({ someday: when === "someday" })}
      />
      {task.executionMode === "human_only" && (
        <>
          <SelectProperty
            label="Takes"
            of={[["", "Unknown"], ...numberChoices(ESTIMATES, task.estimateMinutes, spellMinutes)]}
            value={String(task.estimateMinutes ?? "")}
            onChange={(minutes) => save({ estimateMinutes: Number(minutes) || null })}
          />
          <SelectProperty
            label="Context"
            of={[
              ["", "Anywhere"],
              ...domainChoices(distinct([...contexts, ...(task.context ? [task.context] : [])])),
            ]}
            value={task.context ?? ""}
            onChange={(context) => save({ context: context || null })}
          />
          <TextProperty
            label="Owed to"
            value={task.owedTo ?? ""}
            onSave={(name) => save({ owedTo: name.trim() || null })}
          />
        </>
      )}
      {repeating && <RepeatDialog task={task} save={save} onClose={() => setRepeating(false)} />}
    </>
  );
}

/** The present value is among them, whatever set it. */
function numberChoices(
  usual: number[],
  present: number | null,
  say: (number: number) => string,
): [string, string][] {
  return distinct(present === null ? usual : [...usual, present])
    .sort((a, b) => a - b)
    .map((number) => [String(number), say(number)]);
}
