import { eq } from "drizzle-orm";
import { selectAll } from "@/db/queries";
import { messageCases } from "@/db/schema";
import type { Case } from "@/lib/domain/work/case";
import { changeCase } from "../cards/change";
import type { ReadContext, WriteContext } from "../context";
import { caseRows } from "../tables";
import type { Message } from "./messages";
import { mayShowMessage } from "./steps/filing";

/**
 * The most note links that intake lets a case reach, so that a long thread does not bury the owner's own links. Each
 * message still links to its own notes.
 */
const MAX_CASE_NOTE_LINKS = 30;

/**
 * Links a message, its source note and other notes to a case. The case's own record is left alone if the message is
 * restricted and more sensitive than the case, so that the case does not reveal it.
 */
export function linkMessageToCase(
  tx: WriteContext,
  message: Message,
  card: Case,
  notes = message.entityNotes,
): Case {
  if (card.id !== message.caseId)
    tx.db
      .insert(messageCases)
      .values({ caseId: card.id, messageId: message.id, batchId: tx.correlationId })
      .onConflictDoNothing()
      .run();
  if (!mayShowMessage(card, message)) return card;
  const added = [...new Set([...notes, message.sourceNote])].flatMap((path) =>
    path === null || card.noteRefs.some((ref) => ref.path === path) ? [] : { path },
  );
  const noteRefs = [
    ...card.noteRefs,
    ...added.slice(0, Math.max(0, MAX_CASE_NOTE_LINKS - card.noteRefs.length)),
  ];
  const data = { messageId: message.id, title: message.title };
  return changeCase(
    tx,
    card,
    { noteRefs },
    { type: "message.linked", data, after: { messageId: message.id } },
  );
}

/** Returns every case that shows the message, whoever may see it. */
export function listCasesOfMessage({ db }: ReadContext, { id, caseId }: Message): Case[] {
  const others = selectAll(db, messageCases, eq(messageCases.messageId, id)).map((link) => link.caseId);
  return [...new Set([caseId, ...others])].flatMap((one) => caseRows.find(db, one) ?? []);
}
