import { type Decision, refuseField } from "@/lib/domain/decision";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { SelectField, TextField } from "../ui/fields";
import { Form, Submit, type Typed } from "../ui/form";
import { Row, Rows } from "../ui/page";
import { inWords } from "../words/labels";

interface Props<Level extends string> {
  /** What is listed, and what its level is called. */
  noun: string;
  scale: string;
  placeholder: string;
  help: string;
  levels: [Level, string][];
  usual: Level;
  value: Record<string, Level>;
  /** Turns what was typed into the name to store. */
  tidy: (typed: string) => string;
  /** `quiet` where the form shows a refusal itself. */
  save: (value: Record<string, Level>, quiet: boolean) => Promise<Decision<unknown>>;
}

/** A setting that gives each of some names a level. Adding a name again changes its level. */
export function LevelList<Level extends string>(props: Props<Level>) {
  const { noun, scale, placeholder, help, levels, usual, value, tidy, save } = props;
  const entries = Object.entries(value);
  const add = async (typed: Typed) => {
    const name = tidy(typed.text("name"));
    if (!name) return refuseField("name", `Name the ${noun}.`);
    return save({ ...value, [name]: typed.text("level") as Level }, true);
  };
  const remove = (name: string) =>
    save(Object.fromEntries(entries.filter(([other]) => other !== name)), false);

  return (
    <>
      <Rows>
        {entries.map(([name, level]) => (
          <Row
            key={name}
            actions={
              <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => void remove(name)}>
                Remove
              </Button>
            }
          >
            <p className="flex flex-wrap items-center gap-2">
              <bdi className="font-medium">{name}</bdi>
              <Badge of={[levels.find(([other]) => other === level)?.[1] ?? inWords(level), "plain"]} />
            </p>
          </Row>
        ))}
      </Rows>
      <Form resets className="flex flex-wrap items-start gap-2" submit={add}>
        <TextField
          hideLabel
          label={`The ${noun}’s name`}
          name="name"
          placeholder={placeholder}
          className="flex-1 basis-32"
        />
        <SelectField
          hideLabel
          label={`The ${noun}’s ${scale}`}
          name="level"
          of={levels}
          defaultValue={usual}
        />
        <Submit look="plain">Add {noun}</Submit>
        <p className="w-full text-xs text-muted">{help}</p>
      </Form>
    </>
  );
}
