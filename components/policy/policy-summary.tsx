import type { TaskView } from "@/lib/contracts/views/cards";
import { formatCount } from "@/lib/domain/text";
import { DescriptionItem, DescriptionList } from "../ui/page";
import {
  EVIDENCE_TYPE_LABELS,
  REVIEW_GATE_LABELS,
  humaniseName,
  EXECUTION_MODE_LABELS,
  RISK_LABELS,
} from "../labels/labels";

const NOT_SET_LABEL = <span className="text-muted">Not set</span>;

export function PolicySummary({ task }: { task: TaskView }) {
  return (
    <DescriptionList>
      <DescriptionItem name="Next action">{task.nextAction || NOT_SET_LABEL}</DescriptionItem>
      <DescriptionItem name="Done means">
        {task.definitionOfDone.length === 0 ? (
          NOT_SET_LABEL
        ) : (
          <ol className="list-decimal space-y-1 ps-5 marker:text-muted">
            {task.definitionOfDone.map((clause, index) => (
              <li key={index}>{clause}</li>
            ))}
          </ol>
        )}
      </DescriptionItem>
      <DescriptionItem name="Evidence">
        {task.requiredEvidence.map((type) => EVIDENCE_TYPE_LABELS[type]).join(", ") || NOT_SET_LABEL}
      </DescriptionItem>
      <DescriptionItem name="Who does it">
        {EXECUTION_MODE_LABELS[task.executionMode]}
        {task.planRequired && ", after posting a plan"}
      </DescriptionItem>
      <DescriptionItem name="Reviewed by">
        {task.reviewGate ? REVIEW_GATE_LABELS[task.reviewGate] : NOT_SET_LABEL}
        {task.reviewsRequired > 1 && ` (${formatCount(task.reviewsRequired, "approval")})`}
      </DescriptionItem>
      <DescriptionItem name="Risk">{RISK_LABELS[task.effectiveRisk]}</DescriptionItem>
      {task.allowedEffects.length > 0 && (
        <DescriptionItem name="May">{task.allowedEffects.map(humaniseName).join(", ")}</DescriptionItem>
      )}
      {task.forbiddenEffects.length > 0 && (
        <DescriptionItem name="May not">{task.forbiddenEffects.map(humaniseName).join(", ")}</DescriptionItem>
      )}
    </DescriptionList>
  );
}
