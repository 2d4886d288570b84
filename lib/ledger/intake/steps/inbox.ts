import { isShorthand } from "@/lib/domain/intake/expand-plan";
import type { IntakeStep } from "@/lib/domain/intake/steps";
import { addInboxItem, changeInboxItem, formatInboxRef, putMessageInInbox } from "../../inbox/items";
import { inboxRows } from "../../tables";
import type { Message } from "../messages";
import { fieldsFromItem, type Filing, recordStep, type StepHandlers } from "./filing";

export const INBOX_STEPS: StepHandlers<"keep_idea" | "ask"> = {
  keep_idea: {
    apply(filing, step) {
      const { batch, message } = filing;
      const idea = { stage: "captured", title: step.title } as const;
      // The shorthand says that the whole item is an idea. A step's idea is one part of it, and stands alone.
      const kept = isShorthand(step)
        ? putMessageInInbox(batch, message, { ...idea, question: null })
        : addInboxItem(batch, { ...fieldsFromItem(filing, step), ...idea, summary: step.details ?? "" });
      recordStep(filing, step, `Kept the idea “${step.title}”`, formatInboxRef(kept));
    },
  },
  ask: {
    apply(filing, step) {
      const { batch, message } = filing;
      const question = { text: step.question, choices: step.choices ?? [] };
      const kept = putMessageInInbox(batch, message, { stage: "unfiled", title: message.title, question });
      recordStep(filing, step, `Asked you: ${step.question}`, formatInboxRef(kept));
    },
  },
};

/** Takes a message that was waiting in the inbox out of it, unless one of its steps has just put it there. */
export function settleInboxItem({ batch }: Filing, message: Message, steps: IntakeStep[]): void {
  const waiting = inboxRows.findBy(batch.db, "messageId", message.id);
  const stays = steps.some((step) => step.kind === "ask" || (step.kind === "keep_idea" && isShorthand(step)));
  if (!waiting || stays) return;
  const { caseId, taskIds } = message;
  changeInboxItem(batch, waiting, { stage: "filed", caseId, taskId: caseId ? null : (taskIds[0] ?? null) });
}
