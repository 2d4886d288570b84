import { useState } from "react";
import type { AppointmentView } from "@/lib/contracts/views/agenda";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import type { RepeatPattern } from "@/lib/domain/agenda/repeat";
import type { Day } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { pickChangedFields } from "@/lib/domain/values";
import { useOpenCases } from "../card/open-cases";
import { useApiQuery } from "../data/queries";
import { useDomain, useCan } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { cardOptions, humaniseName, SENSITIVITY_LABELS } from "../labels/labels";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Disclosure } from "../ui/disclosure";
import { Checkbox, SegmentedControl, SelectField, TextField, DomainField } from "../ui/fields";
import { ButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { LoadingOrError } from "../ui/page";
import { NoteChip } from "../vault/note-chip";
import { RecurrenceFields } from "./recurrence-fields";

interface Props {
  /** The appointment to edit. Without an id, the dialog adds a new appointment. */
  id?: string;
  on?: Day;
  onClose: () => void;
}

export function AppointmentDialog({ id, on, onClose }: Props) {
  const { data, error } = useApiQuery("getAppointment", { id: id ?? "" }, { enabled: id !== undefined });
  return (
    <Dialog title={id ? humaniseName(data?.kind ?? "appointment") : "Add to the calendar"} onClose={onClose}>
      {id && !data ? (
        <LoadingOrError error={error} />
      ) : (
        <AppointmentForm present={data} on={on} onClose={onClose} />
      )}
    </Dialog>
  );
}

function AppointmentForm({
  present,
  on,
  onClose,
}: Omit<Props, "id"> & { present: AppointmentView | undefined }) {
  const act = useApiMutation();

  const chosenDomain = useDomain();
  const may = useCan("updateAppointment");
  const cases = [...useOpenCases(), ...(present?.case ? [present.case] : [])];
  const [kind, setKind] = useState(present?.kind ?? "appointment");
  const [repeat, setRepeat] = useState<RepeatPattern | null>(present?.repeat ?? null);
  const [caseId, setCaseId] = useState(present?.case?.id ?? "");

  const save = (typed: FormValues) => {
    const fields = {
      title: typed.text("title"),
      on: typed.optional("on"),
      lastOn: typed.optional("lastOn") ?? null,
      at: typed.optional("at") ?? null,
      minutes: typed.optional("minutes") ? typed.number("minutes") : null,
      repeat,
      place: typed.optional("place") ?? null,
      people: typed.commaList("people"),
      exported: typed.checked("exported"),
      caseId: caseId || null,
      domain: typed.optional("domain"),
      sensitivity: typed.oneOf("sensitivity", SENSITIVITIES),
    };
    // Send only the changed fields, because sending any date or time field replaces the series that came from
    // a calendar.
    return present
      ? act(
          "updateAppointment",
          {
            id: present.id,
            ...pickChangedFields<object>({ ...present, caseId: present.case?.id ?? null }, fields),
          },
          { quiet: true, done: "Saved" },
        )
      : act("addAppointment", { kind, ...fields }, { quiet: true, done: "Added to the week" });
  };
  const cancel = async (id: string) => {
    if ((await act("updateAppointment", { id, state: "cancelled" }, { done: "Cancelled" })).ok) onClose();
  };

  return (
    <Form submit={save} onDone={onClose}>
      <fieldset disabled={!may} className="min-w-0 space-y-4">
        {!present && (
          <SegmentedControl
            label="Kind"
            of={[
              ["appointment", "Appointment"],
              ["commitment", "Standing hours"],
            ]}
            value={kind}
            onChange={(chosen) => {
              setKind(chosen);
              if (chosen === "commitment")
                setRepeat(repeat ?? { every: 1, unit: "week", weekdays: WEEKDAYS.slice(0, 5) });
            }}
          />
        )}
        <TextField autoFocus label="Title" name="title" defaultValue={present?.title} />
        {present?.fromCalendar && (
          <p className="text-muted">
            Its times come from a calendar{present.repeats && ", where it repeats"}. Changing any of them here
            replaces those.
          </p>
        )}
        <div className="grid grid-cols-2 gap-4">
          <TextField
            type="date"
            label={repeat ? "First day" : "Day"}
            name="on"
            defaultValue={present?.on ?? on}
          />
          <TextField
            type="date"
            label="Last day (optional)"
            name="lastOn"
            defaultValue={present?.lastOn ?? ""}
          />
          <TextField type="time" label="At (optional)" name="at" defaultValue={present?.at ?? ""} />
          <TextField
            type="number"
            label="Minutes (optional)"
            name="minutes"
            defaultValue={present?.minutes ?? ""}
          />
        </div>
        <RecurrenceFields value={repeat} onChange={setRepeat} />
        <Disclosure title="Place, people and case">
          <div className="mt-2 grid grid-cols-2 gap-4">
            <TextField label="Place" name="place" defaultValue={present?.place ?? ""} />
            <TextField label="People" name="people" defaultValue={present?.people.join(", ")} />
            <SelectField
              label="Case or area"
              name="caseId"
              blank="None"
              of={cardOptions(cases)}
              value={caseId}
              onValue={setCaseId}
            />
            {!caseId && <DomainField defaultValue={present?.domain ?? chosenDomain} />}
            <SelectField
              label="Sensitivity"
              name="sensitivity"
              of={present ? SENSITIVITY_LABELS : { "": "The usual", ...SENSITIVITY_LABELS }}
              defaultValue={present?.sensitivity}
            />
          </div>
        </Disclosure>
        <Checkbox name="exported" defaultChecked={present?.exported}>
          Put it in the exported calendar
        </Checkbox>
      </fieldset>
      {present?.sourceNote && <NoteChip note={{ path: present.sourceNote }} />}
      {may && (
        <ButtonRow>
          {present && present.state !== "cancelled" && (
            <Button look="quiet" onClick={() => void cancel(present.id)}>
              {present.repeats ? "Cancel the series" : "Cancel it"}
            </Button>
          )}
          <SubmitButton>Save</SubmitButton>
        </ButtonRow>
      )}
    </Form>
  );
}
