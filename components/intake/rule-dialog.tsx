import { type ReactNode, useState } from "react";
import { thenInput, whenInput } from "@/lib/contracts/intake-inputs";
import type { RuleView } from "@/lib/contracts/views/intake";
import { keysOf } from "@/lib/domain/values";
import { useOpenCases } from "../card/open-cases";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { cardChoices, CHANNEL, domainChoices, PLANNED_LANE } from "../words/intake";
import { PRIORITY, SENSITIVITY } from "../words/labels";
import { PersonField } from "./person-field";

export function RuleDialog({ rule, onClose }: { rule?: RuleView; onClose: () => void }) {
  const act = useAct();
  const { domains } = useDesk().settings;
  const cases = cardChoices(useOpenCases());
  const { when = {}, then = {} } = rule ?? {};
  // A select cannot show a choice that arrives after it, or a case that has ended.
  const [caseId, setCaseId] = useState(then.caseId ?? "");
  if (caseId && !cases.some(([id]) => id === caseId)) cases.push([caseId, "The same case as now"]);

  const save = (typed: Typed) => {
    const filled = (part: string, shape: object) =>
      Object.fromEntries(
        keysOf(shape)
          .map((field: string) => [field, typed.text(`${part}.${field}`)] as const)
          .filter(([, value]) => value),
      );
    const input = { when: filled("when", whenInput.shape), then: filled("then", thenInput.shape) };
    const gesture = { quiet: true, done: "Rule saved" };
    return rule ? act("updateRule", { id: rule.id, ...input }, gesture) : act("addRule", input, gesture);
  };
  const outcome = (label: string, field: keyof RuleView["then"], of: [string, string][]) => (
    <SelectField label={label} name={`then.${field}`} of={[AS_USUAL, ...of]} defaultValue={then[field]} />
  );

  return (
    <Dialog wide title={rule ? "Edit the rule" : "Add a rule"} onClose={onClose}>
      <Form submit={save} onDone={onClose}>
        <Part title="When all of these hold">
          <SelectField
            label="Channel"
            name="when.channel"
            of={{ "": "Any", ...CHANNEL }}
            defaultValue={when.channel}
          />
          <TextField
            label="Sender"
            name="when.sender"
            placeholder="ada@example.com, or @example.com"
            defaultValue={when.sender}
          />
          <PersonField label="It concerns" name="when.person" defaultValue={when.person} />
          <TextField
            label="It says"
            name="when.words"
            placeholder="A word or phrase"
            defaultValue={when.words}
          />
        </Part>
        <Part title="File it like this">
          {outcome("Domain", "domain", domainChoices(domains))}
          {outcome("Lane of a new case", "lane", PLANNED_LANE)}
          {outcome("Priority", "priority", Object.entries(PRIORITY))}
          {outcome("Sensitivity", "sensitivity", Object.entries(SENSITIVITY))}
          <SelectField
            label="Case"
            name="then.caseId"
            of={[AS_USUAL, ...cases]}
            value={caseId}
            onChange={({ target }) => setCaseId(target.value)}
          />
          <PersonField label="The sender or words mean" name="then.person" defaultValue={then.person} />
        </Part>
        <Actions>
          <Submit>Save the rule</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

const AS_USUAL: [string, string] = ["", "As usual"];

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset>
      <legend className="mb-2 text-muted">{title}</legend>
      <div className="grid gap-4 sm:grid-cols-2">{children}</div>
    </fieldset>
  );
}
