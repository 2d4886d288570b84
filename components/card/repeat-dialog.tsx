import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { formatFullDate } from "@/lib/domain/agenda/days";
import {
  isUsuallyMissedAsOne,
  nextOccurrenceAfter,
  type TaskRepeat,
  type RepeatPattern,
  MAX_REPEAT_INTERVAL,
} from "@/lib/domain/agenda/repeat";
import { type Day, isDay } from "@/lib/domain/agenda/time";
import { decideDueDateAndRepeat } from "@/lib/domain/work/occurrence";
import { RecurrenceFields } from "../agenda/recurrence-fields";
import { useToday } from "../data/session";
import { DateField } from "../dates/date-field";
import { joinWords } from "../labels/labels";
import { SelectField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { useCardEditor } from "./use-card-editor";

const PREVIEW_DATE_COUNT = 3;
const MISSED_CHOICES = {
  asOne: { missed: "carry", missedAsOne: true },
  each: { missed: "carry", missedAsOne: undefined },
  lapse: { missed: "lapse", missedAsOne: undefined },
} as const;

function toMissedChoice({ missed, missedAsOne }: TaskRepeat): keyof typeof MISSED_CHOICES {
  if (missed === "lapse") return "lapse";
  return missedAsOne ? "asOne" : "each";
}

export function RepeatTaskDialog({ task, onClose }: { task: TaskView; onClose: () => void }) {
  const { submit } = useCardEditor(task);
  const today = useToday();
  const [pattern, setPattern] = useState<RepeatPattern | null>(task.repeat ?? { every: 1, unit: "week" });
  const [from, setFrom] = useState(task.repeat?.from ?? "schedule");
  const [chosenMissed, setMissed] = useState(task.repeat && toMissedChoice(task.repeat));
  const missed = chosenMissed ?? (pattern && isUsuallyMissedAsOne(pattern) ? "asOne" : "each");
  const [dueOn, setDueOn] = useState(task.dueOn ?? "");
  const [until, setUntil] = useState(task.repeat?.until ?? "");
  const asked = {
    repeat: pattern && { ...pattern, from, ...MISSED_CHOICES[missed], until: until || undefined },
    ...(dueOn && dueOn !== task.dueOn && { dueOn }),
  };

  return (
    <FormDialog
      title="Repeat"
      about={task.title}
      button="Save"
      submit={() => submit(asked)}
      onClose={onClose}
    >
      <RecurrenceFields value={pattern} onChange={setPattern} />
      {pattern && (
        <>
          <div className="grid grid-cols-2 gap-4">
            <DateField
              label="Starts"
              name="dueOn"
              defaultValue={dueOn}
              onValue={(day) => {
                setDueOn(day);
                if (day !== dueOn) setPattern({ ...pattern, monthDay: undefined });
              }}
            />
            <DateField label="Ends (optional)" name="repeat.until" defaultValue={until} onValue={setUntil} />
          </div>
          <SelectField
            label="Counted from"
            name="repeat.from"
            of={{ schedule: "The day it is due", completion: "The day it is done" }}
            value={from}
            onValue={setFrom}
          />
          <SelectField
            label="If it is missed"
            name="repeat.missed"
            of={{
              asOne: "It stays due, once however many were missed",
              each: "Each missed one stays due",
              lapse: "It is dropped, and the next one comes",
            }}
            value={missed}
            onValue={setMissed}
          />
          <p role="status" className="text-muted">
            {describeNextDueDates(task, asked, today)}
          </p>
        </>
      )}
    </FormDialog>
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
  return `${repeat.from === "completion" ? "If it is done on time, due" : "Due"} ${joinWords(days.filter((day) => isDay(day) && day <= (repeat.until ?? day)).map(formatFullDate))}.`;
}
