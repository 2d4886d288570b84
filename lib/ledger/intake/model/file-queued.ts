import { and, eq, isNull } from "drizzle-orm";
import { updateRows } from "@/db/queries";
import { modelRequests } from "@/db/schema";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { EMPTY_INTAKE_PLAN, type IntakePlan } from "@/lib/domain/intake/plan";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { WriteContext } from "../../context";
import { changeInboxItem } from "../../inbox/items";
import { batchRows, inboxRows, queuedMessageRows } from "../../tables";
import {
  digestOfPlan,
  executePlanInNewBatch,
  fileOrProposeMessage,
  planWithBuiltInPlanner,
} from "../file-message";
import { fileOrLeaveInInbox } from "../leave-in-inbox";
import { type Message, messageToIntakeItem } from "../messages";
import { listKnownEntities } from "../planner-context";
import { findWaitingMessage, type QueueRow } from "./queue";

const OPEN_QUESTION = { text: "What should happen with this?", choices: [] };

/** Files a queued message, by the rules if there is no plan, and takes it out of the queue. */
export function fileQueuedMessage(
  tx: WriteContext,
  { row, message }: { row: QueueRow; message: Message },
  item: IntakeItem,
  entities: Entity[],
  plan?: IntakePlan,
): Message {
  queuedMessageRows.delete(tx.db, message.id);
  // An undo brings the inbox item back, and it must not then promise another try.
  const waiting = row.isInInbox ? inboxRows.findBy(tx.db, "messageId", message.id) : undefined;
  if (waiting?.question?.choices.length === 0) changeInboxItem(tx, waiting, { question: OPEN_QUESTION });

  if (!tx.settings.autoSync && !row.isAgreed)
    return fileOrProposeMessage(tx, message, item, entities, { plan });
  return applyInBatch(tx, message, item, plan ?? planWithBuiltInPlanner(tx, item, entities), entities);
}

/** Hands queued messages to the rules. One that has been filed meanwhile only leaves the queue. */
export function fileQueuedByRules(tx: WriteContext, ids: string[]): void {
  const entities = listKnownEntities(tx);
  for (const id of ids) {
    const waiting = findWaitingMessage(tx, id);
    if (waiting) {
      const item = messageToIntakeItem(tx, waiting.message);
      fileOrLeaveInInbox(tx, waiting.message, item, entities, () =>
        fileQueuedMessage(tx, waiting, item, entities),
      );
    }
    queuedMessageRows.delete(tx.db, id);
  }
}

/** Shows queued messages in the inbox, each with the cause of its delay. They stay in the queue. */
export function showDelaysInInbox(tx: WriteContext, delays: [id: string, cause: string][]): void {
  for (const [id, text] of delays) {
    const waiting = findWaitingMessage(tx, id);
    if (!waiting) continue;
    const { row, message } = waiting;
    const question = { text, choices: [] };
    if (row.isInInbox) changeInboxItem(tx, inboxRows.getBy(tx.db, "messageId", id), { question });
    else {
      applyInBatch(tx, message, messageToIntakeItem(tx, message), { ...EMPTY_INTAKE_PLAN, question }, []);
      queuedMessageRows.update(tx.db, id, { isInInbox: true });
    }
  }
}

/** Applies a plan as a batch, which is charged with the calls that have been made since the message's last one. */
function applyInBatch(
  tx: WriteContext,
  message: Message,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
): Message {
  const filed = executePlanInNewBatch(tx, message, item, plan, entities, digestOfPlan(plan));
  const batchId = batchRows.allBy(tx.db, "messageId", message.id).at(-1)?.id;
  const uncharged = and(eq(modelRequests.messageId, message.id), isNull(modelRequests.batchId));
  updateRows(tx.db, modelRequests, uncharged, { batchId });
  return filed;
}
