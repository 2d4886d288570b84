import { HOUR, MINUTE } from "@/lib/domain/agenda/time";
import { LINEAR_ENDPOINT, saySource } from "@/lib/domain/guardrails/source";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { useList } from "../data/queries";
import { Callout } from "../ui/badge";
import { TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Section } from "../ui/page";
import { Ago } from "../ui/time";

const COUNTS = [
  ["stalledDays", "A case has stalled after", "Days in which nothing happened."],
  ["backupOverdueDays", "A backup is overdue after", "Days."],
  ["refusalsADay", "Report a participant after", "Refusals in a day."],
] as const;

export function Guardrails() {
  const act = useAct();
  const { settings } = useDesk();
  const save = (typed: Typed) => {
    const minutes = typed.optional("guardSeconds");
    return act(
      "updateSettings",
      {
        guardSeconds: minutes === undefined ? null : Math.round(Number(minutes) * MINUTE),
        handoffSeconds: Math.round(Number(typed.text("handoffSeconds")) * HOUR),
        routingPrefix: typed.text("routingPrefix"),
        ...Object.fromEntries(COUNTS.map(([name]) => [name, Number(typed.text(name))])),
      },
      { quiet: true, done: "Settings saved" },
    );
  };
  return (
    <Section id="guardrails" title="Guardrails">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            type="number"
            label="Check every"
            name="guardSeconds"
            help="Minutes. Leave it empty to check only on request."
            defaultValue={settings.guardSeconds === null ? "" : settings.guardSeconds / MINUTE}
          />
          <TextField
            type="number"
            step="any"
            label="A handoff may wait"
            name="handoffSeconds"
            help="Hours."
            defaultValue={settings.handoffSeconds / HOUR}
          />
          {COUNTS.map(([name, label, help]) => (
            <TextField
              key={name}
              type="number"
              label={label}
              name={name}
              help={help}
              defaultValue={settings[name]}
            />
          ))}
          <TextField
            label="Routing labels start with"
            name="routingPrefix"
            help="The rest of such a label or tag names a worker."
            defaultValue={settings.routingPrefix}
          />
        </div>
        <Actions>
          <Submit look="plain">Save</Submit>
        </Actions>
      </Form>
    </Section>
  );
}

export function OutsideBoards() {
  const act = useAct();
  const { hermes, linear } = useDesk().settings;
  const boards = useList("listSources", {}).items;
  const save = async (typed: Typed) => {
    const team = typed.optional("linear.team");
    const saved = await act(
      "updateSettings",
      {
        hermes: typed.optional("hermes") ?? null,
        linear: team
          ? { team, keyFile: typed.optional("linear.keyFile"), endpoint: typed.optional("linear.endpoint") }
          : null,
      },
      { quiet: true, done: "Settings saved" },
    );
    if (saved.ok) await act("runGuard", {});
    return saved;
  };
  return (
    <Section id="outside-boards" title="Outside boards">
      <Form className="space-y-4 rounded-lg border p-4" submit={save}>
        <p className="text-muted">Their work shows beside Docket’s in Leases. Docket only reads them.</p>
        <TextField
          label="Hermes"
          name="hermes"
          placeholder="~/.hermes"
          help="Its folder, for every board, or one kanban.db."
          defaultValue={hermes ?? ""}
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            label="Linear team"
            name="linear.team"
            placeholder="ENG"
            help="The letters that its issues start with."
            defaultValue={linear?.team}
          />
          <TextField
            label="File with the Linear key"
            name="linear.keyFile"
            help="Without one, LINEAR_API_KEY is used."
            defaultValue={linear?.keyFile}
          />
        </div>
        <TextField
          label="Linear’s address"
          name="linear.endpoint"
          placeholder={LINEAR_ENDPOINT}
          defaultValue={linear?.endpoint}
        />
        {boards.map(({ source, problem, takenAt }) => (
          <Callout key={source} tone={problem ? "bad" : takenAt ? "good" : "plain"}>
            <p>
              {saySource(source)}:{" "}
              {problem ??
                (takenAt ? (
                  <>
                    read <Ago at={takenAt} />
                  </>
                ) : (
                  "not read yet"
                ))}
            </p>
          </Callout>
        ))}
        <Actions>
          <Submit look="plain">Save</Submit>
        </Actions>
      </Form>
    </Section>
  );
}
