import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { isShorthand } from "@/lib/domain/intake/expand-plan";
import type { IntakeStep } from "@/lib/domain/intake/steps";
import { truncateToBytes } from "@/lib/domain/text";
import { addIdea, changeInboxItem, formatInboxRef, putMessageInInbox } from "../../inbox/items";
import { inboxRows } from "../../tables";
import type { Message } from "../messages";
import { fieldsFromItem, type Filing, recordStep, type StepHandlers } from "./filing";

export const INBOX_STEPS: StepHandlers<"keep_idea" | "ask"> = {
  keep_idea: {
    apply(filing, step) {
      const { batch, message } = filing;
      const { title, details: summary } = step;
      // The shorthand says that the whole item is an idea. A step's idea is one part of it, and stands alone.
      const ref = isShorthand(step)
        ? formatInboxRef(putMessageInInbox(batch, message, { stage: "captured", title, question: null }))
        : addIdea.run(
            batch,
            { ...fieldsFromItem(filing, step), title, ...(summary && { summary }) },
            undefined,
          ).ref;
      recordStep(filing, step, `Kept the idea “${title}”`, ref);
    },
  },
  ask: {
    apply(filing, step) {
      const { batch, message } = filing;
      const question = { text: step.question, choices: step.choices ?? [] };
      // Once an item has made to-dos, only the quoted part is left to file, and it must not repeat them.
      const rest = filing.taskIds.length > 0 ? step.quote : undefined;
      const title = rest ? truncateToBytes(rest, INPUT_LIMITS.title) : message.title;
      const kept = putMessageInInbox(batch, message, { stage: "unfiled", title, question }, step.quote);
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
