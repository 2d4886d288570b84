import { X } from "lucide-react";
import { useState } from "react";
import type { WeekView } from "@/lib/contracts/views/agenda";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { formatFullDate } from "@/lib/domain/agenda/days";
import { ACTIVE_LANES } from "@/lib/domain/work/case";
import { useOpenCases } from "../card/open-cases";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useHasPermission, useToday } from "../data/session";
import { IconButton, TextButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { ListRow, RowList, EmptyListMessage } from "../ui/page";
import { RelativeDay } from "../ui/time";
import { cardsToSelectOptions } from "../labels/intake";

export function WeekCapacityBar({
  week,
  capacity: { free, planned, tracked },
}: {
  week: WeekView;
  capacity: NonNullable<WeekView["capacity"]>;
}) {
  const [open, setOpen] = useState<"budgets" | "time">();
  const { weekPlans } = useSession().settings;
  const may = useHasPermission("planWeek") && !week.frozenAt;
  const share = (minutes: number) => ({ width: `${(100 * minutes) / Math.max(free, planned, tracked, 1)}%` });
  const close = () => setOpen(undefined);
  return (
    <div
      role="group"
      aria-label="Capacity"
      className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 pt-3 text-muted"
    >
      <span aria-hidden className="relative h-2 min-w-40 flex-1 *:absolute *:inset-y-0 *:rounded-full">
        <span className="bg-line" style={share(free)} />
        <span className="bg-accent/40" style={share(planned)} />
        <span className="bg-accent" style={share(tracked)} />
      </span>
      <p>
        {formatMinutes(free)} free, {formatMinutes(planned)} planned, {formatMinutes(tracked)} tracked
      </p>
      {may && weekPlans && (
        <TextButton className="h-6" onClick={() => setOpen("budgets")}>
          Budgets
        </TextButton>
      )}
      {may && (
        <TextButton className="h-6" onClick={() => setOpen("time")}>
          Track time
        </TextButton>
      )}
      {open === "budgets" && <BudgetsDialog week={week} onClose={close} />}
      {open === "time" && <TrackTimeDialog week={week} onClose={close} />}
    </div>
  );
}

interface Props {
  week: WeekView;
  onClose: () => void;
}

function BudgetsDialog({ week: { week, budgets }, onClose }: Props) {
  const act = useApiMutation();
  const inPlay = useOpenCases().filter(({ lane }) => lane === "area" || ACTIVE_LANES.includes(lane));
  const cases = cardsToSelectOptions([...budgets.map((budget) => budget.case), ...inPlay]);
  const save = (typed: FormValues) => {
    const given = cases.map(([caseId]) => ({ caseId, minutes: Math.round(Number(typed.text(caseId)) * 60) }));
    return act(
      "planWeek",
      { week, budgets: given.filter(({ minutes }) => minutes !== 0) },
      { quiet: true, done: "Saved" },
    );
  };
  return (
    <Dialog
      title="Budgets"
      about="Hours this week. A case’s budget counts in place of its tasks’ estimates."
      onClose={onClose}
    >
      <Form submit={save} onDone={onClose}>
        {cases.length === 0 && <EmptyListMessage>There are no open cases or areas.</EmptyListMessage>}
        {cases.map(([id, name]) => {
          const minutes = budgets.find(({ caseId }) => caseId === id)?.minutes;
          return (
            <TextField
              key={id}
              type="number"
              step="any"
              min={0}
              label={name}
              name={id}
              data-scale={60}
              defaultValue={minutes && minutes / 60}
            />
          );
        })}
        <FormButtonRow>
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

function TrackTimeDialog({ week: { from, to, timeEntries }, onClose }: Props) {
  const act = useApiMutation();
  const today = useToday();
  const cases = useOpenCases();
  const track = (typed: FormValues) =>
    act(
      "trackTime",
      {
        on: typed.text("on"),
        minutes: Number(typed.text("minutes")),
        caseId: typed.optional("caseId"),
        text: typed.text("text"),
      },
      { quiet: true },
    );
  return (
    <Dialog title="Tracked time" onClose={onClose}>
      <div className="space-y-4">
        <Form resetOnSuccess submit={track}>
          <div className="grid grid-cols-2 gap-4">
            <TextField type="number" label="Minutes" name="minutes" />
            <TextField
              type="date"
              label="Day"
              name="on"
              defaultValue={from <= today && today <= to ? today : from}
            />
            <SelectField
              label="Case or area"
              name="caseId"
              of={[["", "None"], ...cardsToSelectOptions(cases)]}
            />
            <TextField label="On what (optional)" name="text" />
          </div>
          <FormButtonRow>
            <SubmitButton>Add</SubmitButton>
          </FormButtonRow>
        </Form>
        <RowList>
          {timeEntries.map(({ id, on, minutes, text, case: card }) => (
            <ListRow
              key={id}
              actions={
                <IconButton
                  label={`Remove ${formatMinutes(minutes)} on ${formatFullDate(on)}`}
                  icon={X}
                  onClick={() => void act("removeTimeEntry", { id })}
                />
              }
            >
              {formatMinutes(minutes)}, <RelativeDay day={on} />
              <p dir="auto" className="text-xs text-muted">
                {[card?.title, text].filter(Boolean).join(": ")}
              </p>
            </ListRow>
          ))}
        </RowList>
      </div>
    </Dialog>
  );
}
