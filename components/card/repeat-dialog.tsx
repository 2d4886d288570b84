import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { spellDay } from "@/lib/domain/agenda/days";
import { nextAfter, type Repeat, type Rhythm } from "@/lib/domain/agenda/repeat";
import { type Day, isDay } from "@/lib/domain/agenda/time";
import { MOST_EVERY } from "@/lib/domain/capture/repeats";
import { decideDates } from "@/lib/domain/work/occurrence";
import { RhythmFields } from "../agenda/rhythm-fields";
import { useToday } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { sayList } from "../words/list";
import type { Editing } from "./use-edit";

const PREVIEWED = 3;

export function RepeatDialog({
  task,
  save,
  onClose,
}: Pick<Editing, "save"> & { task: TaskView; onClose: () => void }) {
  const today = useToday();
  const [rhythm, setRhythm] = useState<Rhythm | null>(task.repeat ?? { every: 1, unit: "week" });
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
        <RhythmFields value={rhythm} onChange={setRhythm} />
        {rhythm && (
          <>
            <div className="grid grid-cols-2 gap-4">
              <SelectField
                label="Counted from"
                name="repeat.from"
                of={{ schedule: "The day it is due", completion: "The day it is done" }}
                value={from}
                onChange={({ target }) => setFrom(target.value as Repeat["from"])}
              />
              <SelectField
                label="If it is missed"
                name="repeat.missed"
                of={{ carry: "It stays due", lapse: "It moves on" }}
                value={missed}
                onChange={({ target }) => setMissed(target.value as Repeat["missed"])}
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
              {preview(task, asked, today)}
            </p>
          </>
        )}
        <Actions>
          <Submit>Save</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

/** By the same rules as the server's. What those would refuse is left for it to explain. */
function preview(task: TaskView, asked: { repeat: Repeat | null; dueOn?: Day }, today: Day): string {
  const { every = 0 } = asked.repeat ?? {};
  if (
    !Number.isInteger(every) ||
    every < 1 ||
    every > MOST_EVERY ||
    !/^[12]\d{3}-/.test(asked.dueOn ?? today)
  )
    return "";
  const dates = decideDates(task, asked, today);
  const { repeat, dueOn } = dates.ok ? dates.value : {};
  if (!repeat || !dueOn) return "";
  const days = [dueOn];
  while (days.length < PREVIEWED) days.push(nextAfter(repeat, days.at(-1) ?? dueOn));
  return `${repeat.from === "completion" ? "If it is done on time, due" : "Due"} ${sayList(days.filter(isDay).map(spellDay))}.`;
}
