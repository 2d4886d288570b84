import { MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { PageSection } from "../ui/page";

const DURATION_FIELDS = [
  ["leaseSeconds", "A lease lasts", "Minutes, unless a claim says."],
  ["staleSeconds", "It is stale after", "Minutes without a heartbeat."],
  ["runCapSeconds", "A run lasts at most", "Minutes, whatever its heartbeats."],
] as const;

export function LeaseSettingsSection() {
  const act = useApiMutation();
  const { settings } = useSession();
  const save = (typed: FormValues) =>
    act(
      "updateSettings",
      {
        writesPerMinute: Number(typed.text("writesPerMinute")),
        ...Object.fromEntries(
          DURATION_FIELDS.map(([name]) => [name, Math.round(Number(typed.text(name)) * MINUTE_SECONDS)]),
        ),
      },
      { quiet: true, done: "Settings saved" },
    );

  return (
    <PageSection title="Leases and limits">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <div className="grid gap-4 sm:grid-cols-2">
          {DURATION_FIELDS.map(([name, label, help]) => (
            <TextField
              key={name}
              type="number"
              label={label}
              name={name}
              help={help}
              data-scale={MINUTE_SECONDS}
              defaultValue={settings[name] / MINUTE_SECONDS}
            />
          ))}
          <TextField
            type="number"
            label="An agent may make"
            name="writesPerMinute"
            help="Changes a minute."
            defaultValue={settings.writesPerMinute}
          />
        </div>
        <FormButtonRow>
          <SubmitButton look="plain">Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </PageSection>
  );
}
