import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { formatFullDate } from "@/lib/domain/agenda/days";
import { nextOccurrenceAfter, type TaskRepeat, type RepeatPattern } from "@/lib/domain/agenda/repeat";
import { type Day, isDay } from "@/lib/domain/agenda/time";
import { MAX_REPEAT_INTERVAL } from "@/lib/domain/capture/repeats";
import { decideDueDateAndRepeat } from "@/lib/domain/work/occurrence";
import { RecurrenceFields } from "../agenda/recurrence-fields";
import { useToday } from "../data/session";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";
import { joinWithConjunction } from "../labels/list";
import type { CardEditor } from "./use-card-editor";

const PREVIEW_DATE_COUNT = 3;

export function RepeatTaskDialog({
  task,
  save,
  onClose,
}: Pick<CardEditor, "save"> & { task: TaskView; onClose: () => void }) {
  const today = useToday();
  const [rhythm, setRhythm] = useState<RepeatPattern | null>(task.repeat ?? { every: 1, unit: "week" });
  const [from, setFrom] = useState(task.repeat?.from ?? "schedule");
  const [missed, setMissed] = useState(task.repeat?.missed ?? "carry");
  const [dueOn, setDueOn] = useState(task.dueOn ?? "");
  const asked = {
    repeat: rhythm && { ...rhythm, from, missed },
    ...(dueOn && dueOn !== task.dueOn && { dueOn }),
  };

  return (
    <Dialog title="Repeat" about={task.title} onClose={onClose}>
      <Form onDone={onClose} submit={() => save(asked, { quiet: true, optimistic: undefined })}>
        <RecurrenceFields value={rhythm} onChange={setRhythm} />
        {rhythm && (
          <>
            <div className="grid grid-cols-2 gap-4">
              <SelectField
                label="Counted from"
                name="repeat.from"
                of={{ schedule: "The day it is due", completion: "The day it is done" }}
                value={from}
                onChange={({ target }) => setFrom(target.value as TaskRepeat["from"])}
              />
              <SelectField
                label="If it is missed"
                name="repeat.missed"
                of={{ carry: "It stays due", lapse: "It moves on" }}
                value={missed}
                onChange={({ target }) => setMissed(target.value as TaskRepeat["missed"])}
              />
              <TextField
                type="date"
                label="Next due"
                name="dueOn"
                value={dueOn}
                onChange={({ target }) => {
                  setDueOn(target.value);
                  setRhythm({ ...rhythm, monthDay: undefined });
                }}
              />
            </div>
            <p role="status" className="text-muted">
              {describeNextDueDates(task, asked, today)}
            </p>
          </>
        )}
        <FormButtonRow>
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

/**
 * Describes a repeating task's next few due dates, using the same rules as the server. Returns "" for invalid
 * input, which the server explains on saving.
 */
function describeNextDueDates(
  task: TaskView,
  asked: { repeat: TaskRepeat | null; dueOn?: Day },
  today: Day,
): string {
  const { every = 0 } = asked.repeat ?? {};
  if (
    !Number.isInteger(every) ||
    every < 1 ||
    every > MAX_REPEAT_INTERVAL ||
    !/^[12]\d{3}-/.test(asked.dueOn ?? today)
  )
    return "";
  const dates = decideDueDateAndRepeat(task, asked, today);
  const { repeat, dueOn } = dates.ok ? dates.value : {};
  if (!repeat || !dueOn) return "";
  const days = [dueOn];
  while (days.length < PREVIEW_DATE_COUNT) days.push(nextOccurrenceAfter(repeat, days.at(-1) ?? dueOn));
  return `${repeat.from === "completion" ? "If it is done on time, due" : "Due"} ${joinWithConjunction(days.filter(isDay).map(formatFullDate))}.`;
}
