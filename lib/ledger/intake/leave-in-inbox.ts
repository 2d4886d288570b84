import { inTransaction } from "@/db/queries";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { EMPTY_INTAKE_PLAN } from "@/lib/domain/intake/plan";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { WriteContext } from "../context";
import { fileOrProposeMessage } from "./file-message";
import type { Message } from "./messages";

export function leaveInInbox(
  tx: WriteContext,
  message: Message,
  item: IntakeItem,
  entities: Entity[],
  why: string,
): Message {
  const plan = { ...EMPTY_INTAKE_PLAN, question: { text: why, choices: [] } };
  return fileOrProposeMessage(tx, message, item, entities, { plan });
}

/** Files a message. If that is refused, the message goes to the inbox, so that it does not block those after it. */
export function fileOrLeaveInInbox(
  tx: WriteContext,
  message: Message,
  item: IntakeItem,
  entities: Entity[],
  file: () => Message,
): Message {
  const known = entities.length;
  try {
    return inTransaction(tx.db, file);
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal || entities.length > known) throw error;
    return leaveInInbox(tx, message, item, entities, `It could not be filed: ${refusal.detail}`);
  }
}
