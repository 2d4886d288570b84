import { MINUTE } from "@/lib/domain/agenda/time";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";

const TIMES = [
  ["leaseSeconds", "A lease lasts", "Minutes, unless a claim says."],
  ["staleSeconds", "It is stale after", "Minutes without a heartbeat."],
  ["runCapSeconds", "A run lasts at most", "Minutes, whatever its heartbeats."],
] as const;

export function LeaseTimes() {
  const act = useAct();
  const { settings } = useDesk();
  const save = (typed: Typed) =>
    act(
      "updateSettings",
      {
        writesPerMinute: Number(typed.text("writesPerMinute")),
        ...Object.fromEntries(TIMES.map(([name]) => [name, Math.round(Number(typed.text(name)) * MINUTE)])),
      },
      { quiet: true, done: "Settings saved" },
    );

  return (
    <Section title="Leases and limits">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <div className="grid gap-4 sm:grid-cols-2">
          {TIMES.map(([name, label, help]) => (
            <TextField
              key={name}
              type="number"
              label={label}
              name={name}
              help={help}
              defaultValue={settings[name] / MINUTE}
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
        <Actions>
          <Submit look="plain">Save</Submit>
        </Actions>
      </Form>
    </Section>
  );
}
