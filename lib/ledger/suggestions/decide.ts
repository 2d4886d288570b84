import { maySeeCard } from "@/lib/domain/grants/visibility";
import { throwNotFound } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import type { ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { recordEvent } from "../history/record";
import { applyLaterSteps } from "../intake/apply";
import { addBatchStep, runInBatch } from "../intake/batch";
import { type Message, viewMessageRow } from "../intake/messages";
import { messageRows, suggestionRows } from "../tables";
import { describeStep, listLiveSuggestions, type Suggestion } from "./read";
import { maySeeTargets, readTargets } from "./targets";

/** Returns the message of a suggestion. One that the actor may not see is refused like a message that is not there. */
export function findMessageOfSuggestion(ctx: ReadContext, { id, messageId, step }: Suggestion): Message {
  const message = messageRows.get(ctx.db, messageId);
  return maySeeCard(ctx.actor, message) && maySeeTargets(ctx, step, readTargets(ctx, step))
    ? message
    : throwNotFound("message", id);
}

/** Accepts or dismisses a suggestion in a batch of its own, whose undo brings the suggestion back. */
export function decideSuggestion(tx: WriteContext, id: string, state: "accepted" | "dismissed") {
  const [live] = listLiveSuggestions(tx, { scope: "one", id });
  if (!live)
    return fail(
      "illegal_transition",
      "That suggestion has been decided, or no longer applies.",
      "Activity shows what came of it.",
    );
  const { suggestion, message, targets } = live;
  const { opens, meantOn: _meantOn, ...step } = suggestion.step;
  const isAccepted = state === "accepted";

  // A dismissal changes nothing that the item made, so it must not stand in the way of undoing the item.
  return runInBatch(tx, { title: message.title, message: isAccepted ? message : undefined }, (batch) => {
    suggestionRows.update(tx.db, id, { state });
    recordEvent(batch, INTAKE_STREAM, "suggestion.decided", { data: { suggestionId: id, state } });
    const did = isAccepted
      ? `Accepted a suggestion from ${suggestion.saidBy}`
      : `Dismissed: ${describeStep(suggestion.step, targets).title}`;
    addBatchStep(batch, did, undefined, { minor: isAccepted || undefined });
    const after = isAccepted ? applyLaterSteps(batch, message, opens ? [opens, step] : [step]) : message;
    return { ...viewMessageRow(tx, after), batchId: batch.correlationId };
  });
}
