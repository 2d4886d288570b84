import { and, desc, eq, sql } from "drizzle-orm";
import { prepared, rowCount } from "@/db/rows";
import { messages } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import { type IntakeResult, intakeResult } from "@/lib/contracts/views/intake";
import { type MessageRow, messageRow } from "@/lib/contracts/views/messages";
import { maySee } from "@/lib/domain/authority/sight";
import { notFound } from "@/lib/domain/decision";
import { keyOfItem } from "@/lib/domain/routing/clean";
import type { CalendarEvent, IntakeChannel, Item } from "@/lib/domain/routing/item";
import { caseRef } from "@/lib/domain/work/card";
import type { Reading, Writing } from "../context";
import { appointmentRows, inboxRows, messageRows, taskRows } from "../tables";
import { project } from "../views";
import { type Focus, focusOf, visible, visibleCase } from "../visibility";

export type Message = typeof messages.$inferSelect;

const byKey = prepared((db) =>
  db
    .select()
    .from(messages)
    .where(and(eq(messages.channel, sql.placeholder("channel")), eq(messages.key, sql.placeholder("key"))))
    .prepare(),
);

export function messageWithKey({ db }: Reading, channel: IntakeChannel, key: string): Message | undefined {
  return byKey(db).get({ channel, key });
}

/** The message that the item would repeat. An event's older revision repeats the newer one. */
export function earlierMessage(ctx: Reading, item: Item): Message | undefined {
  const known = item.event && !item.problem ? appointmentFor(ctx, item.event) : undefined;
  return known?.messageId && item.event && (known.event?.sequence ?? 0) > item.event.sequence
    ? messageRows.get(ctx.db, known.messageId)
    : messageWithKey(ctx, item.channel, keyOfItem(item, digest));
}

export function appointmentFor({ db }: Reading, { uid, recurrenceId }: CalendarEvent) {
  return appointmentRows
    .allBy(db, "uid", uid)
    .find(({ event }) => event && event.recurrenceId === recurrenceId);
}

export function findMessage(ctx: Reading, id: string): Message {
  const message = messageRows.findBy(ctx.db, "id", id);
  return message && maySee(ctx.actor, message) ? message : notFound("message", id);
}

export function changeMessage({ db }: Writing, message: Message, patch: Partial<Message>): Message {
  messageRows.update(db, message.id, patch);
  return { ...message, ...patch };
}

export function textOf(
  { host, vault }: Reading,
  { id, sourceNote }: Pick<Message, "id" | "sourceNote">,
): string | undefined {
  const note = sourceNote === null ? undefined : vault?.read(sourceNote);
  return host.texts.get(id) ?? note?.body.trim();
}

export function itemOf(ctx: Reading, message: Message): Item {
  return { ...message.item, text: textOf(ctx, message) ?? "" };
}

const ofCase = prepared((db, focus: Focus) =>
  db
    .select()
    .from(messages)
    .where(and(eq(messages.caseId, sql.placeholder("caseId")), visible(messages, focus)))
    .orderBy(desc(messages.number))
    .limit(rowCount("limit"))
    .prepare(),
);

/** The latest first. */
export function messagesOf({ db, actor }: Reading, caseId: string, limit: number): Message[] {
  return ofCase(db, focusOf(actor)).all({ caseId, limit });
}

export function viewMessageRow(message: Message): MessageRow {
  return project(messageRow, {
    ...message,
    externalId: message.item.externalId,
    from: message.item.from ?? null,
  });
}

/** A rule can make an item too sensitive for whoever brought it, who then learns only that it is dealt with. */
export function resultOf(ctx: Reading, message: Message, outcome?: IntakeResult["outcome"]): IntakeResult {
  const { id, state } = message;
  const came = outcome ?? (state === "proposed" || state === "inbox" ? state : "applied");
  if (!maySee(ctx.actor, message))
    return {
      id,
      outcome: came,
      caseId: null,
      taskIds: [],
      sourceNote: null,
      entityNotes: [],
      title: "",
      caseRef: null,
      question: null,
    };

  const card = visibleCase(ctx, message.caseId);
  const waiting = came === "inbox" ? inboxRows.findBy(ctx.db, "messageId", id) : undefined;
  return project(intakeResult, {
    ...message,
    outcome: came,
    taskIds: message.taskIds.filter((taskId) => maySee(ctx.actor, taskRows.get(ctx.db, taskId))),
    caseRef: card ? caseRef(card) : null,
    question: waiting?.question?.text ?? null,
  });
}
