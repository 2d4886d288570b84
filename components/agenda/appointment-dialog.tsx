import { useState } from "react";
import type { AppointmentView } from "@/lib/contracts/views/agenda";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import type { Rhythm } from "@/lib/domain/agenda/repeat";
import type { AppointmentKind } from "@/lib/domain/agenda/schedule";
import type { Day } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { changesTo } from "@/lib/domain/values";
import { useOpenCases } from "../card/open-cases";
import { useAct } from "../data/act";
import { useDesk, useDomain, useMay } from "../data/desk";
import { useRead } from "../data/queries";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Summary } from "../ui/disclosure";
import { Checkbox, commaList, Segments, SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Pending } from "../ui/page";
import { NoteChip } from "../vault/note-chip";
import { cardChoices, domainChoices } from "../words/intake";
import { inWords, SENSITIVITY } from "../words/labels";
import { RhythmFields } from "./rhythm-fields";

interface Props {
  /** Without one, it adds. */
  id?: string;
  on?: Day;
  onClose: () => void;
}

export function AppointmentDialog({ id, on, onClose }: Props) {
  const { data, error } = useRead("getAppointment", { id: id ?? "" }, { enabled: id !== undefined });
  return (
    <Dialog title={id ? inWords(data?.kind ?? "appointment") : "Add to the calendar"} onClose={onClose}>
      {id && !data ? <Pending error={error} /> : <AppointmentForm present={data} on={on} onClose={onClose} />}
    </Dialog>
  );
}

function AppointmentForm({
  present,
  on,
  onClose,
}: Omit<Props, "id"> & { present: AppointmentView | undefined }) {
  const act = useAct();
  const { domains } = useDesk().settings;
  const chosenDomain = useDomain();
  const may = useMay("updateAppointment");
  const cases = [...useOpenCases(), ...(present?.case ? [present.case] : [])];
  const [kind, setKind] = useState(present?.kind ?? "appointment");
  const [repeat, setRepeat] = useState<Rhythm | null>(present?.repeat ?? null);
  const [caseId, setCaseId] = useState(present?.case?.id ?? "");

  const save = (typed: Typed) => {
    const fields = {
      title: typed.text("title"),
      on: typed.optional("on"),
      lastOn: typed.optional("lastOn") ?? null,
      at: typed.optional("at") ?? null,
      minutes: typed.optional("minutes") ? Number(typed.text("minutes")) : null,
      repeat,
      place: typed.optional("place") ?? null,
      people: commaList(typed.text("people")),
      exported: typed.text("exported") !== "",
      caseId: caseId || null,
      domain: typed.optional("domain"),
      sensitivity: SENSITIVITIES.find((level) => level === typed.text("sensitivity")),
    };
    // Only what changed is sent, since sending any time replaces a calendar's own series.
    return present
      ? act(
          "updateAppointment",
          { id: present.id, ...changesTo<object>({ ...present, caseId: present.case?.id ?? null }, fields) },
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
          <Segments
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
        <RhythmFields value={repeat} onChange={setRepeat} />
        <details>
          <Summary className="w-fit py-1 text-muted">Place, people and case</Summary>
          <div className="mt-2 grid grid-cols-2 gap-4">
            <TextField label="Place" name="place" defaultValue={present?.place ?? ""} />
            <TextField label="People" name="people" defaultValue={present?.people.join(", ")} />
            <SelectField
              label="Case or area"
              name="caseId"
              of={[["", "None"], ...cardChoices(cases)]}
              value={caseId}
              onChange={({ target }) => setCaseId(target.value)}
            />
            {!caseId && (
              <SelectField
                label="Domain"
                name="domain"
                of={domainChoices(domains)}
                defaultValue={present?.domain ?? chosenDomain}
              />
            )}
            <SelectField
              label="Sensitivity"
              name="sensitivity"
              of={present ? SENSITIVITY : { "": "The usual", ...SENSITIVITY }}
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
        <Actions>
          {present && present.state !== "cancelled" && (
            <Button look="quiet" onClick={() => void cancel(present.id)}>
              {present.repeats ? "Cancel the series" : "Cancel it"}
            </Button>
          )}
          <Submit>Save</Submit>
        </Actions>
      )}
    </Form>
  );
}
