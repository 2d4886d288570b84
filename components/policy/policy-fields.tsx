import { BUILT_IN_EFFECTS_BY_RISK, type Risk, RISK_LEVELS } from "@/lib/domain/effects/effects";
import { EVIDENCE_TYPES } from "@/lib/domain/review/evidence";
import { effectiveRisk, type ExecutionMode, type Policy, type ReviewGate } from "@/lib/domain/work/policy";
import { useSession } from "../data/session";
import { DisclosureSummary } from "../ui/disclosure";
import { Checkbox, SelectField, TextArea, TextField, MultiToggleGroup } from "../ui/fields";
import {
  EVIDENCE_TYPE_LABELS,
  REVIEW_GATE_LABELS,
  humaniseName,
  EXECUTION_MODE_LABELS,
  RISK_LABELS,
} from "../labels/labels";

const PLACEHOLDER_OPTION = { "": "Choose…" };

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
export function PolicyFields({
  policy,
  onChange,
  template,
}: {
  policy: Policy;
  onChange: (policy: Policy) => void;
  template?: boolean;
}) {
  const { ownEffects } = useSession().settings;
  const set = (patch: Partial<Policy>) => onChange({ ...policy, ...patch });
  const names = new Set([
    ...RISK_LEVELS.flatMap((risk) => BUILT_IN_EFFECTS_BY_RISK[risk]),
    ...Object.keys(ownEffects),
    ...policy.allowedEffects,
    ...policy.forbiddenEffects,
  ]);
  const effects = [...names].map((name): [string, string] => [name, humaniseName(name)]);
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
          onChange={({ target }) => set({ executionMode: target.value as ExecutionMode })}
        />
        <SelectField
          label="Reviewed by"
          name="reviewGate"
          of={{ ...PLACEHOLDER_OPTION, ...REVIEW_GATE_LABELS }}
          value={policy.reviewGate ?? ""}
          onChange={({ target }) => set({ reviewGate: (target.value || null) as ReviewGate | null })}
        />
        {!template && (
          <SelectField
            label="Risk"
            name="riskLevel"
            of={{ ...PLACEHOLDER_OPTION, ...RISK_LABELS }}
            help={policy.riskLevel && risk !== policy.riskLevel ? `Its effects make it ${risk}.` : undefined}
            value={policy.riskLevel ?? ""}
            onChange={({ target }) => set({ riskLevel: (target.value || null) as Risk | null })}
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
