import type { IntakeResult } from "@/lib/contracts/views/intake";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import type { ReadContext } from "../../context";
import { messageRows } from "../../tables";
import { type Message } from "../messages";
import { viewIntakeResult } from "../result";
import { findWaitingMessage } from "./queue";

const PENDING_REASONS = {
  held: "Its mailbox is large, so it waits for the owner to say whether to send it to the model.",
  queued: "It is stored, and waits for its plan.",
};

/** Builds the response for a message that may still be in the model's queue. */
export function viewFilingResult(ctx: ReadContext, message: Message): IntakeResult {
  const result = viewIntakeResult(ctx, message);
  const row = findWaitingMessage(ctx, message.id)?.row;
  if (!row || row.isInInbox || !maySeeCard(ctx.actor, message)) return result;
  const pending = row.mailbox === null ? "queued" : "held";
  return { ...result, outcome: "inbox", pending, question: PENDING_REASONS[pending] };
}

/** Waits until the pending items have been planned or put in the inbox, and returns what came of each item. */
export async function awaitResults(ctx: ReadContext, results: IntakeResult[]): Promise<IntakeResult[]> {
  const ids = results.flatMap(({ id, pending }) => (pending ? id : []));
  if (ids.length > 0) await ctx.host.jobs.awaitPlans(ids);
  return results.map((result) =>
    result.pending ? viewFilingResult(ctx, messageRows.get(ctx.db, result.id)) : result,
  );
}
