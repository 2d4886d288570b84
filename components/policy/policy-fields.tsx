import { BUILT_IN_EFFECTS_BY_RISK, RISK_LEVELS } from "@/lib/domain/effects/effects";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { effectiveRisk, type Policy } from "@/lib/domain/work/policy";
import { useSettings } from "../data/session";
import {
  EVIDENCE_TYPE_LABELS,
  REVIEW_GATE_LABELS,
  humaniseName,
  EXECUTION_MODE_LABELS,
  RISK_LABELS,
  nameOptions,
} from "../labels/labels";
import { DisclosureSummary } from "../ui/disclosure";
import { Checkbox, SelectField, TextArea, TextField, MultiToggleGroup } from "../ui/fields";

interface Props {
  policy: Policy;
  onChange: (policy: Policy) => void;
  template?: boolean;
}

/** Trims a policy's text and removes blank clauses, which the form allows while the user is typing. */
export function trimPolicyText(policy: Policy): Policy {
  return {
    ...policy,
    nextAction: policy.nextAction.trim(),
    definitionOfDone: policy.definitionOfDone.map((clause) => clause.trim()).filter(Boolean),
  };
}

/**
 * The form fields for a task's policy. For a template, the next action and risk are hidden, because a
 * template has neither.
 */
export function PolicyFields({ policy, onChange, template }: Props) {
  const { ownEffects } = useSettings();
  const set = (patch: Partial<Policy>) => onChange({ ...policy, ...patch });
  const names = new Set([
    ...RISK_LEVELS.flatMap((risk) => BUILT_IN_EFFECTS_BY_RISK[risk]),
    ...Object.keys(ownEffects),
    ...policy.allowedEffects,
    ...policy.forbiddenEffects,
  ]);
  const effects = nameOptions([...names]);
  const risk = effectiveRisk(policy, ownEffects);

  return (
    <>
      {!template && (
        <TextField
          label="Next action"
          name="nextAction"
          value={policy.nextAction}
          onValue={(nextAction) => set({ nextAction })}
        />
      )}
      <TextArea
        label="Done means"
        name="definitionOfDone"
        help="One clause on each line: something that a reviewer can see for themselves."
        value={policy.definitionOfDone.join("\n")}
        onValue={(text) => set({ definitionOfDone: text.split("\n") })}
      />
      <MultiToggleGroup
        label="Evidence required"
        of={EVIDENCE_TYPES.map((type) => [type, EVIDENCE_TYPE_LABELS[type]])}
        value={policy.requiredEvidence}
        onChange={(requiredEvidence) => set({ requiredEvidence })}
      />
      <div className="grid gap-4 sm:grid-cols-[3fr_3fr_2fr]">
        <SelectField
          label="Who does it"
          name="executionMode"
          of={EXECUTION_MODE_LABELS}
          value={policy.executionMode}
          onValue={(text) => set({ executionMode: text })}
        />
        <SelectField
          label="Reviewed by"
          name="reviewGate"
          blank="Choose…"
          of={REVIEW_GATE_LABELS}
          value={policy.reviewGate ?? ""}
          onValue={(text) => set({ reviewGate: text || null })}
        />
        {!template && (
          <SelectField
            label="Risk"
            name="riskLevel"
            blank="Choose…"
            of={RISK_LABELS}
            help={policy.riskLevel && risk !== policy.riskLevel ? `Its effects make it ${risk}.` : undefined}
            value={policy.riskLevel ?? ""}
            onValue={(text) => set({ riskLevel: text || null })}
          />
        )}
      </div>
      <details>
        <DisclosureSummary className="py-0.5 font-medium whitespace-nowrap">
          Effects and more
          <span className="truncate font-normal text-muted">
            {policy.allowedEffects.map(humaniseName).join(", ")}
          </span>
        </DisclosureSummary>
        <div className="mt-3 space-y-4">
          <MultiToggleGroup
            label="Effects allowed"
            of={effects}
            value={policy.allowedEffects}
            onChange={(allowedEffects) => set({ allowedEffects })}
          />
          <MultiToggleGroup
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
            onValue={(text) => set({ reviewsRequired: Number(text) })}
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
