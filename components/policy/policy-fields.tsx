import { EFFECTS, type Risk, RISKS } from "@/lib/domain/authority/effects";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { effectiveRisk, type ExecutionMode, type Policy, type ReviewGate } from "@/lib/domain/work/policy";
import { useDesk } from "../data/desk";
import { Summary } from "../ui/disclosure";
import { Checkbox, SelectField, TextArea, TextField, Toggles } from "../ui/fields";
import { EVIDENCE, GATE, inWords, MODE, RISK } from "../words/labels";

const UNCHOSEN = { "": "Choose…" };

/** While typing, a clause may be blank or end in a space. */
export function tidied(policy: Policy): Policy {
  return {
    ...policy,
    nextAction: policy.nextAction.trim(),
    definitionOfDone: policy.definitionOfDone.map((clause) => clause.trim()).filter(Boolean),
  };
}

/** A template has no next action or risk of its own. */
export function PolicyFields({
  policy,
  onChange,
  template,
}: {
  policy: Policy;
  onChange: (policy: Policy) => void;
  template?: boolean;
}) {
  const { ownEffects } = useDesk().settings;
  const set = (patch: Partial<Policy>) => onChange({ ...policy, ...patch });
  const names = new Set([
    ...RISKS.flatMap((risk) => EFFECTS[risk]),
    ...Object.keys(ownEffects),
    ...policy.allowedEffects,
    ...policy.forbiddenEffects,
  ]);
  const effects = [...names].map((name): [string, string] => [name, inWords(name)]);
  const risk = effectiveRisk(policy, ownEffects);

  return (
    <>
      {!template && (
        <TextField
          label="Next action"
          name="nextAction"
          value={policy.nextAction}
          onChange={({ target }) => set({ nextAction: target.value })}
        />
      )}
      <TextArea
        label="Done means"
        name="definitionOfDone"
        help="One clause on each line: something that a reviewer can see for themselves."
        value={policy.definitionOfDone.join("\n")}
        onChange={({ target }) => set({ definitionOfDone: target.value.split("\n") })}
      />
      <Toggles
        label="Evidence required"
        of={EVIDENCE_TYPES.map((type) => [type, EVIDENCE[type]])}
        value={policy.requiredEvidence}
        onChange={(requiredEvidence) => set({ requiredEvidence })}
      />
      <div className="grid gap-4 sm:grid-cols-[3fr_3fr_2fr]">
        <SelectField
          label="Who does it"
          name="executionMode"
          of={MODE}
          value={policy.executionMode}
          onChange={({ target }) => set({ executionMode: target.value as ExecutionMode })}
        />
        <SelectField
          label="Reviewed by"
          name="reviewGate"
          of={{ ...UNCHOSEN, ...GATE }}
          value={policy.reviewGate ?? ""}
          onChange={({ target }) => set({ reviewGate: (target.value || null) as ReviewGate | null })}
        />
        {!template && (
          <SelectField
            label="Risk"
            name="riskLevel"
            of={{ ...UNCHOSEN, ...RISK }}
            help={policy.riskLevel && risk !== policy.riskLevel ? `Its effects make it ${risk}.` : undefined}
            value={policy.riskLevel ?? ""}
            onChange={({ target }) => set({ riskLevel: (target.value || null) as Risk | null })}
          />
        )}
      </div>
      <details>
        <Summary className="py-0.5 font-medium whitespace-nowrap">
          Effects and more
          <span className="truncate font-normal text-muted">
            {policy.allowedEffects.map(inWords).join(", ")}
          </span>
        </Summary>
        <div className="mt-3 space-y-4">
          <Toggles
            label="Effects allowed"
            of={effects}
            value={policy.allowedEffects}
            onChange={(allowedEffects) => set({ allowedEffects })}
          />
          <Toggles
            label="Effects forbidden"
            of={effects}
            value={policy.forbiddenEffects}
            onChange={(forbiddenEffects) => set({ forbiddenEffects })}
          />
          <TextField
            label="Approvals needed"
            name="reviewsRequired"
            type="number"
            min={1}
            className="w-40"
            value={policy.reviewsRequired || ""}
            onChange={({ target }) => set({ reviewsRequired: Number(target.value) })}
          />
          <Checkbox
            checked={policy.planRequired}
            onChange={({ target }) => set({ planRequired: target.checked })}
          >
            A plan must be posted before work starts
          </Checkbox>
        </div>
      </details>
    </>
  );
}
