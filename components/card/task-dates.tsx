import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { dayInTimeZone, startOfDay } from "@/lib/domain/agenda/time";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { isTodo } from "@/lib/domain/work/policy";
import { useSettings } from "../data/session";
import { nameOptions } from "../labels/labels";
import { ButtonPropertyRow, SelectPropertyRow, TextPropertyRow } from "./property";
import { RepeatTaskDialog } from "./repeat-dialog";
import type { CardEditor } from "./use-card-editor";

const ESTIMATE_MINUTES = [5, 10, 15, 30, 45, 60, 90, 120, 180, 240, 480];
const LEAD_DAYS = [0, 1, 2, 3, 5, 7, 14, 30, 60, 90];

export function TaskDateProperties({ task, save }: Pick<CardEditor, "save"> & { task: TaskView }) {
  const { timeZone, contexts } = useSettings();
  const [repeating, setRepeating] = useState(false);
  return (
    <>
      {task.dueOn && (
        <>
          <SelectPropertyRow
            label="Deadline is"
            of={{ soft: "Soft", hard: "Hard" }}
            value={task.dueKind}
            onChange={(dueKind) => save({ dueKind })}
          />
          <SelectPropertyRow
            label="Comes up"
            of={numberOptions(LEAD_DAYS, task.leadDays, (days) =>
              days === 0 ? "On the day" : `${formatCount(days, "day")} before`,
            )}
            value={String(task.leadDays)}
            onChange={(days) => save({ leadDays: Number(days) })}
          />
        </>
      )}
      <ButtonPropertyRow
        label="Repeats"
        value={task.repeat && formatRepeat(task.repeat)}
        onClick={() => setRepeating(true)}
      />
      <TextPropertyRow
        label="Planned"
        type="date"
        value={task.plannedOn ?? ""}
        onSave={(day) => save({ plannedOn: day || null })}
      />
      {!isTodo(task) && (
        <TextPropertyRow
          label="Not before"
          type="date"
          value={task.notBefore ? dayInTimeZone(timeZone, task.notBefore) : ""}
          onSave={(day) => save({ notBefore: /^\d{4}-/.test(day) ? startOfDay(timeZone, day) : day || null })}
        />
      )}
      <SelectPropertyRow
        label="When"
        of={{ now: "Any time", someday: "Someday" }}
        value={task.someday ? "someday" : "now"}
        onChange={(when) => save({ someday: when === "someday" })}
      />
      {task.executionMode === "human_only" && (
        <>
          <SelectPropertyRow
            label="Takes"
            of={[["", "Unknown"], ...numberOptions(ESTIMATE_MINUTES, task.estimateMinutes, formatMinutes)]}
            value={String(task.estimateMinutes ?? "")}
            onChange={(minutes) => save({ estimateMinutes: Number(minutes) || null })}
          />
          <SelectPropertyRow
            label="Context"
            of={[
              ["", "Anywhere"],
              ...nameOptions(distinct([...contexts, ...(task.context ? [task.context] : [])])),
            ]}
            value={task.context ?? ""}
            onChange={(context) => save({ context: context || null })}
          />
          <TextPropertyRow
            label="Owed to"
            value={task.owedTo ?? ""}
            onSave={(name) => save({ owedTo: name.trim() || null })}
          />
        </>
      )}
      {repeating && <RepeatTaskDialog task={task} onClose={() => setRepeating(false)} />}
    </>
  );
}

/** Builds select options from the usual numbers, and adds the current value if it is not one of them. */
function numberOptions(
  usual: number[],
  present: number | null,
  say: (number: number) => string,
): [string, string][] {
  return distinct(present === null ? usual : [...usual, present])
    .sort((a, b) => a - b)
    .map((number) => [String(number), say(number)]);
}
