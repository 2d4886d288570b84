import { useId, useState } from "react";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { parseCommaList, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { PageSection } from "../ui/page";

export function GeneralSettings() {
  const act = useApiMutation();
  const { settings } = useSession();
  const zonesId = useId();
  // The time zone suggestions are filled in on focus, so that the list always comes from the browser and
  // never from the server.
  const [zones, setZones] = useState<string[]>([]);
  const save = (typed: FormValues) =>
    act(
      "updateSettings",
      { timeZone: typed.text("timeZone"), domains: parseCommaList(typed.text("domains")) },
      { quiet: true, done: "Settings saved" },
    );

  return (
    <PageSection title="General">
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
          <FormButtonRow>
            <SubmitButton look="plain">Save</SubmitButton>
          </FormButtonRow>
        </Form>
        <datalist id={zonesId}>
          {zones.map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
    </PageSection>
  );
}
