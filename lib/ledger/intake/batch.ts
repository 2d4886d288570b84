import { SYSTEM } from "@/lib/domain/authority/actor";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import type { BatchKind, BatchStep } from "@/lib/domain/routing/message";
import { pick } from "@/lib/domain/values";
import { actingAs, type Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { batchRows } from "../tables";
import type { Message } from "./messages";

/** A change that is being put together, with what it has done so far. */
export interface Batch extends Writing {
  steps: BatchStep[];
}

/** Its events get a correlation id of their own, since one request can hold many batches. */
export function inBatch<T>(
  tx: Writing,
  about: { kind?: BatchKind; title: string; message?: Message | undefined },
  change: (batch: Batch) => T,
): T {
  const batch = { ...tx, correlationId: newId("chg", tx.now), steps: [] };
  const outcome = change(batch);

  const { kind = "intake", title, message } = about;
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
    steps: batch.steps,
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  record(batch, INTAKE_STREAM, "batch.applied", { data: { messageId: message?.id } });
  return outcome;
}

/**
 * Carries out a plan that has been checked. It sees everything, since a rule may hide what it makes from whoever
 * brought the item. It is never a person, so that what it does is not taken for a change by hand.
 */
export function asRouter(batch: Batch): Batch {
  const actor = batch.actor.kind === "agent" ? batch.actor : SYSTEM;
  return actingAs(batch, { ...actor, ...pick(SYSTEM, ["sight", "maxSensitivity"]) });
}

export function did(
  { steps }: Batch,
  what: string,
  reason: string | undefined,
  where: Pick<BatchStep, "ref" | "path"> = {},
): void {
  steps.push({ did: what, reason: reason ?? null, ...where });
}
