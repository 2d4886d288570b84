import { useId, useState } from "react";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { commaList, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";

export function General() {
  const act = useAct();
  const { settings } = useDesk();
  const zonesId = useId();
  // Filled on focus, since the server's list of zones need not match the browser's.
  const [zones, setZones] = useState<string[]>([]);
  const save = (typed: Typed) =>
    act(
      "updateSettings",
      { timeZone: typed.text("timeZone"), domains: commaList(typed.text("domains")) },
      { quiet: true, done: "Settings saved" },
    );

  return (
    <Section title="General">
      <div className="rounded-lg border p-4">
        <Form submit={save}>
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField
              label="Time zone"
              name="timeZone"
              help="It decides when a day begins."
              list={zonesId}
              defaultValue={settings.timeZone}
              onFocus={() => setZones(Intl.supportedValuesOf("timeZone"))}
            />
            <TextField
              label="Domains"
              name="domains"
              help="With commas between. New cards get the first."
              defaultValue={settings.domains.join(", ")}
            />
          </div>
          <Actions>
            <Submit look="plain">Save</Submit>
          </Actions>
        </Form>
        <datalist id={zonesId}>
          {zones.map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
    </Section>
  );
}
