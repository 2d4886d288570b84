import { refuseField } from "@/lib/domain/decision";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { PersonField } from "../intake/person-field";
import { Button } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, Submit, type Typed } from "../ui/form";
import { Row, Rows, Section } from "../ui/page";
import { NoteChip } from "../vault/note-chip";

export function Aliases() {
  const act = useAct();
  const entries = Object.entries(useDesk().settings.aliases);
  const save = (kept: [string, string][], quiet: boolean) =>
    act("updateSettings", { aliases: Object.fromEntries(kept) }, { quiet, done: "Names saved" });
  const add = async (typed: Typed) => {
    const [alias, path] = [typed.text("alias"), typed.text("path")];
    if (!alias) return refuseField("alias", "Give the name.");
    return path ? save([...entries, [alias, path]], true) : refuseField("path", "Choose whom it means.");
  };

  return (
    <Section title="Other names for people">
      <Rows>
        {entries.map(([alias, path]) => (
          <Row
            key={alias}
            actions={
              <Button
                look="quiet"
                aria-label={`Remove ${alias}`}
                onClick={() =>
                  void save(
                    entries.filter(([other]) => other !== alias),
                    false,
                  )
                }
              >
                Remove
              </Button>
            }
          >
            <bdi className="font-medium">{alias}</bdi> means <NoteChip note={{ path }} />
          </Row>
        ))}
      </Rows>
      <Form key={entries.length} className="grid items-start gap-2 sm:grid-cols-[1fr_1fr_auto]" submit={add}>
        <TextField label="A name that you say" name="alias" placeholder="Such as the joiner" />
        <PersonField label="It means" name="path" />
        <Submit look="plain" className="sm:mt-6">
          Add name
        </Submit>
      </Form>
    </Section>
  );
}
