import type { IntakeItem } from "@/lib/domain/intake/item";
import type { StepKind, StepOf } from "@/lib/domain/intake/steps";
import type { ReadContext } from "../../context";
import { APPOINTMENT_STEPS } from "./appointments";
import { CASE_STEPS } from "./cases";
import type { Filing, StepHandlers } from "./filing";
import { INBOX_STEPS } from "./inbox";
import { LIST_STEPS } from "./lists";
import { NEW_TASK_STEPS } from "./new-tasks";
import { TODO_STEPS } from "./todos";
import { WAIT_STEPS } from "./waits";

const STEP_HANDLERS: StepHandlers<StepKind> = {
  ...CASE_STEPS,
  ...NEW_TASK_STEPS,
  ...TODO_STEPS,
  ...WAIT_STEPS,
  ...APPOINTMENT_STEPS,
  ...LIST_STEPS,
  ...INBOX_STEPS,
  // Facts are recorded together after the other steps, once the message has its source note.
  record_fact: { apply: () => undefined },
};

export function checkStep<K extends StepKind>(ctx: ReadContext, step: StepOf<K>, item: IntakeItem): void {
  STEP_HANDLERS[step.kind].check?.(ctx, step, item);
}

export function applyStep<K extends StepKind>(filing: Filing, step: StepOf<K>): void {
  STEP_HANDLERS[step.kind].apply(filing, step);
}
