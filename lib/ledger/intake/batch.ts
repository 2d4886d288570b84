import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import type { BatchKind, BatchStep } from "@/lib/domain/intake/message";
import { pick } from "@/lib/domain/values";
import { contextForActor, type ReadContext, type WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { batchRows } from "../tables";
import type { Message } from "./messages";

/** A write context for a group of changes that can be undone together. `steps` describes what has been done so far. */
export interface BatchContext extends WriteContext {
  steps: BatchStep[];
}

/**
 * Runs a change as an undoable batch. Its events get their own correlation id, because one request can make many
 * batches.
 */
export function runInBatch<T>(
  tx: WriteContext,
  about: { kind?: BatchKind; title: string; message?: Message | undefined; planId?: string },
  change: (batch: BatchContext) => T,
): T {
  const batch = { ...tx, correlationId: newId("chg", tx.now), steps: [] };
  const outcome = change(batch);

  const { kind = "intake", title, message, planId } = about;
  const before =
    message && pick(message, ["state", "caseId", "openedCaseId", "taskIds", "sourceNote", "entityNotes"]);
  batchRows.insert(tx.db, {
    id: batch.correlationId,
    kind,
    messageId: message?.id ?? null,
    messageBefore: before
      ? {
          ...before,
          state: before.state === "proposed" || before.state === "declined" ? "undone" : before.state,
        }
      : null,
    title,
    planId,
    steps: batch.steps,
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  recordEvent(batch, INTAKE_STREAM, "batch.applied", { data: { messageId: message?.id } });
  return outcome;
}

/**
 * Returns the context in which a validated intake plan is applied. The actor can see everything, because a rule may
 * hide the results from whoever submitted the item. The actor is never a person, so that the changes are not mistaken
 * for manual edits.
 */
export function withIntakeActor<C extends WriteContext>(batch: C): C {
  return withFullVisibility(batch.actor.kind === "agent" ? batch : { ...batch, actor: SYSTEM_ACTOR });
}

/**
 * Returns the context with full visibility for its actor, so that an item is filed the same way whoever submits it.
 */
export function withFullVisibility<C extends ReadContext>(ctx: C): C {
  return contextForActor(ctx, { ...ctx.actor, ...pick(SYSTEM_ACTOR, ["visibility", "maxSensitivity"]) });
}

export function addBatchStep(
  { steps }: BatchContext,
  what: string,
  reason: string | undefined,
  where: Pick<BatchStep, "ref" | "path"> & { quote?: string; minor?: boolean } = {},
): void {
  steps.push({ did: what, reason: reason ?? null, ...where });
}
