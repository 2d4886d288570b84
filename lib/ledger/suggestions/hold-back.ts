import type { IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { targetsOfStep, titleKey } from "@/lib/domain/intake/step-targets";
import type { IntakeStep } from "@/lib/domain/intake/steps";
import { limitSteps } from "@/lib/domain/intake/trust/limits";
import type { Speaker } from "@/lib/domain/intake/trust/speaker";
import { newId } from "../ids";
import { addBatchStep, type BatchContext } from "../intake/batch";
import type { Message } from "../intake/messages";
import { identifySender, listPassages } from "../intake/speakers";
import { suggestionRows } from "../tables";
import { describeStep, type Suggestion } from "./read";
import { lookUpStepFacts } from "./step-facts";
import { isPointless, readTargets } from "./targets";

type Held = Pick<Suggestion, "step" | "saidBy" | "reason">;

/** Divides a validated plan's steps into those that their speakers may take, and those that must be suggested. */
export function limitPlanSteps(
  batch: BatchContext,
  message: Message,
  item: IntakeItem,
  steps: IntakeStep[],
  entities: Entity[],
): { allowed: IntakeStep[]; held: Held[] } {
  if (steps.every(({ quote }) => quote === undefined)) return { allowed: steps, held: [] };
  const identify = (speaker: Speaker) => identifySender(speaker, item, entities);
  const { allowed, held } = limitSteps(steps, listPassages(batch, message, item), (step, speaker) =>
    lookUpStepFacts(batch, step, identify(speaker), entities),
  );
  return {
    allowed,
    held: held.map(({ step, speaker, reason }) => ({ step, saidBy: identify(speaker).label, reason })),
  };
}

/** Stores held steps as suggestions. `opened` has the ids of the cases that the rest of the plan opened, by title. */
export function addSuggestions(
  batch: BatchContext,
  message: Message,
  held: Held[],
  opened: Map<string, string>,
): void {
  const caseKeyOf = (step: IntakeStep) => titleKey(targetsOfStep(step).cases[0] ?? "");
  const openings = held.flatMap(({ step }) => (step.kind === "open_case" ? step : []));
  const openingOf = (step: IntakeStep) => openings.find(({ title }) => titleKey(title) === caseKeyOf(step));

  for (const { step: wanted, saidBy, reason } of held) {
    // A case for other suggestions is opened by whichever of them is accepted first.
    if (held.some(({ step }) => openingOf(step) === wanted)) continue;
    const newCaseId = opened.get(caseKeyOf(wanted));
    const placed = { ...wanted, ...(newCaseId && { case: newCaseId }) };
    const targets = readTargets(batch, placed);
    const { task, appointment, namedCase } = targets;
    const step = { ...placed, opens: openingOf(wanted), meantOn: (task?.repeat && task.dueOn) ?? undefined };
    if (isPointless(batch, step, targets)) continue;
    suggestionRows.insert(batch.db, {
      id: newId("suggestion", batch.now),
      messageId: message.id,
      batchId: batch.correlationId,
      state: "open",
      taskId: task?.id,
      caseId: task?.caseId ?? appointment?.caseId ?? namedCase?.id,
      step,
      saidBy,
      reason,
      createdAt: batch.now,
    });
    addBatchStep(batch, `Suggested: ${describeStep(step, targets).title}`, reason, { quote: step.quote });
  }
}
