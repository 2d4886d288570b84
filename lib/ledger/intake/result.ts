import { type IntakeResult, intakeResult } from "@/lib/contracts/views/intake";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { formatCaseRef } from "@/lib/domain/work/card";
import type { ReadContext } from "../context";
import { listLiveSuggestions, viewSuggestion } from "../suggestions/read";
import { inboxRows, taskRows } from "../tables";
import { pickViewFields } from "../views";
import { getCaseIfVisible } from "../visibility";
import { type Message, visibleNotePaths } from "./messages";

/**
 * Builds the response for a filed item. If the item is too sensitive for the caller, the response is the same whether
 * the item was new, a duplicate or left with a question, and `newId` replaces the id of an earlier message.
 */
export function viewIntakeResult(
  ctx: ReadContext,
  message: Message,
  repeat?: { newId: string },
): IntakeResult {
  const { id, state } = message;
  if (!maySeeCard(ctx.actor, message))
    return {
      id: repeat?.newId ?? id,
      outcome: ctx.settings.autoSync ? "applied" : "proposed",
      caseId: null,
      taskIds: [],
      sourceNote: null,
      entityNotes: [],
      title: "",
      caseRef: null,
      question: null,
      suggestions: [],
    };

  const came = repeat ? "duplicate" : state === "proposed" || state === "inbox" ? state : "applied";
  const card = getCaseIfVisible(ctx, message.caseId);
  const waiting = came === "inbox" ? inboxRows.findBy(ctx.db, "messageId", id) : undefined;
  return pickViewFields(intakeResult, {
    ...message,
    ...visibleNotePaths(ctx, message),
    outcome: came,
    caseId: card?.id ?? null,
    taskIds: message.taskIds.filter((taskId) => maySeeCard(ctx.actor, taskRows.get(ctx.db, taskId))),
    caseRef: card ? formatCaseRef(card) : null,
    suggestions: listLiveSuggestions(ctx, { scope: "message", id }).map((one) => viewSuggestion(ctx, one)),
    question: waiting?.question?.text ?? null,
  });
}
