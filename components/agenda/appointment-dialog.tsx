import { useState } from "react";
import type { AppointmentView } from "@/lib/contracts/views/agenda";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import type { RepeatPattern } from "@/lib/domain/agenda/repeat";
import type { AppointmentKind } from "@/lib/domain/agenda/schedule";
import type { Day } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { pickChangedFields } from "@/lib/domain/values";
import { useOpenCases } from "../card/open-cases";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useSelectedDomain, useHasPermission } from "../data/session";
import { useApiQuery } from "../data/queries";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { DisclosureSummary } from "../ui/disclosure";
import { Checkbox, parseCommaList, SegmentedControl, SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { LoadingOrError } from "../ui/page";
import { NoteChip } from "../vault/note-chip";
import { cardsToSelectOptions, namesToSelectOptions } from "../labels/intake";
import { humaniseName, SENSITIVITY_LABELS } from "../labels/labels";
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
  const { domains } = useSession().settings;
  const chosenDomain = useSelectedDomain();
  const may = useHasPermission("updateAppointment");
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
      minutes: typed.optional("minutes") ? Number(typed.text("minutes")) : null,
      repeat,
      place: typed.optional("place") ?? null,
      people: parseCommaList(typed.text("people")),
      exported: typed.text("exported") !== "",
      caseId: caseId || null,
      domain: typed.optional("domain"),
      sensitivity: SENSITIVITIES.find((level) => level === typed.text("sensitivity")),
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
              setKind(chosen as AppointmentKind);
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
        <details>
          <DisclosureSummary className="w-fit py-1 text-muted">Place, people and case</DisclosureSummary>
          <div className="mt-2 grid grid-cols-2 gap-4">
            <TextField label="Place" name="place" defaultValue={present?.place ?? ""} />
            <TextField label="People" name="people" defaultValue={present?.people.join(", ")} />
            <SelectField
              label="Case or area"
              name="caseId"
              of={[["", "None"], ...cardsToSelectOptions(cases)]}
              value={caseId}
              onChange={({ target }) => setCaseId(target.value)}
            />
            {!caseId && (
              <SelectField
                label="Domain"
                name="domain"
                of={namesToSelectOptions(domains)}
                defaultValue={present?.domain ?? chosenDomain}
              />
            )}
            <SelectField
              label="Sensitivity"
              name="sensitivity"
              of={present ? SENSITIVITY_LABELS : { "": "The usual", ...SENSITIVITY_LABELS }}
              defaultValue={present?.sensitivity}
            />
          </div>
        </details>
        <Checkbox name="exported" defaultChecked={present?.exported}>
          Put it in the exported calendar
        </Checkbox>
      </fieldset>
      {present?.sourceNote && <NoteChip note={{ path: present.sourceNote }} />}
      {may && (
        <FormButtonRow>
          {present && present.state !== "cancelled" && (
            <Button look="quiet" onClick={() => void cancel(present.id)}>
              {present.repeats ? "Cancel the series" : "Cancel it"}
            </Button>
          )}
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      )}
    </Form>
  );
}
