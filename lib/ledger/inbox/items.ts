import { and, count, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { inboxItems } from "@/db/schema";
import { type InboxItemView, inboxItemView } from "@/lib/contracts/views/intake";
import { checkSensitivity } from "@/lib/domain/authority/authorise";
import { isLowered } from "@/lib/domain/authority/sensitivity";
import { maySee } from "@/lib/domain/authority/sight";
import { must, notFound } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import { BLANK_CARD, checkVersion, chooseDomain } from "@/lib/domain/work/card";
import { firstVersion } from "../cards/change";
import { nameOfCard } from "../cards/find";
import type { Command, Query, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { type Message, viewMessageRow } from "../intake/messages";
import { readCursor, toPage } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { inboxRows, messageRows } from "../tables";
import { linksFromSummary } from "../vault/cards-of-note";
import { project, who } from "../views";
import { focusOf, visible } from "../visibility";

export type InboxItem = typeof inboxItems.$inferSelect;

export function inboxRef({ number }: Pick<InboxItem, "number">): string {
  return `I-${number}`;
}

export function findInboxItem({ db, actor }: Reading, idOrRef: string): InboxItem {
  const number = /^I-(\d{1,15})$/i.exec(idOrRef)?.[1];
  const item = number ? inboxRows.findBy(db, "number", Number(number)) : inboxRows.findBy(db, "id", idOrRef);
  return item && maySee(actor, item) ? item : notFound("inbox item", idOrRef);
}

function addInboxItem(
  tx: Writing,
  fields: Partial<InboxItem> & Pick<InboxItem, "title" | "domain" | "stage">,
): InboxItem {
  const id = newId("inbox", tx.now);
  inboxRows.insert(tx.db, { id, ...BLANK_CARD, ...fields, ...firstVersion(tx) });
  record(tx, INTAKE_STREAM, "inbox.added", { data: { inboxItemId: id }, after: fields });
  return inboxRows.get(tx.db, id);
}

export function changeInboxItem(tx: Writing, item: InboxItem, patch: Partial<InboxItem>): InboxItem {
  const after = changesTo(item, patch);
  if (keysOf(after).length === 0) return item;
  const changes = { ...after, version: item.version + 1, updatedAt: tx.now, lastChangedBy: tx.actor.id };
  inboxRows.update(tx.db, item.id, changes);
  record(tx, INTAKE_STREAM, "inbox.edited", {
    data: { inboxItemId: item.id },
    before: pick(item, keysOf(after)),
    after,
  });
  return { ...item, ...changes };
}

/** A message has one inbox item, however often it comes back there. */
export function putInInbox(
  tx: Writing,
  message: Message,
  fields: Pick<InboxItem, "stage" | "title" | "question">,
): InboxItem {
  const { id: messageId, domain, sensitivity, sourceNote, channel, item } = message;
  const all = { ...fields, domain, sensitivity, noteRefs: sourceNote === null ? [] : [{ path: sourceNote }] };
  const known = inboxRows.findBy(tx.db, "messageId", messageId);
  return known
    ? changeInboxItem(tx, known, all)
    : addInboxItem(tx, { ...all, messageId, sourceRefs: [`${channel}: ${item.externalId}`] });
}

export function viewInboxItem(ctx: Reading, item: InboxItem): InboxItemView {
  const cardId = item.taskId ?? item.caseId;
  return project(inboxItemView, {
    ...item,
    ref: inboxRef(item),
    message: item.messageId === null ? null : viewMessageRow(messageRows.get(ctx.db, item.messageId)),
    card: (cardId && nameOfCard(ctx, cardId)) || null,
    createdBy: who(ctx, item.createdBy),
    lastChangedBy: who(ctx, item.lastChangedBy),
  });
}

export const listInbox = ((ctx, { stage = ["unfiled"], domain, limit, cursor }) => {
  const wanted = and(inArray(inboxItems.stage, stage), visible(inboxItems, focusOf(ctx.actor, domain)));
  const after = sql`+${inboxItems.number} > ${readCursor(cursor, z.int()) ?? 0}`;
  const rows = ctx.db
    .select()
    .from(inboxItems)
    .where(and(wanted, after))
    .orderBy(sql`+${inboxItems.number}`)
    .limit(limit + 1)
    .all();
  const total = ctx.db.select({ n: count() }).from(inboxItems).where(wanted).get()?.n ?? 0;
  return toPage(rows, {
    limit,
    total,
    keyOf: ({ number }) => number,
    view: (item) => viewInboxItem(ctx, item),
  });
}) satisfies Query<"listInbox">;

export const addIdea: Command<"addIdea"> = {
  run(tx, asked) {
    must(checkSensitivity(tx.actor, "normal", asked.sensitivity ?? "normal"));
    const domain = must(chooseDomain(tx.settings.domains, asked.domain));
    return viewInboxItem(
      tx,
      addInboxItem(tx, { ...asked, ...linksFromSummary(tx, asked), domain, stage: "captured" }),
    );
  },
};

export const updateInboxItem: Command<"updateInboxItem"> = {
  run(tx, { id, expectedVersion, ...asked }) {
    const item = findInboxItem(tx, id);
    must(checkVersion(item, expectedVersion));
    if (asked.domain) must(chooseDomain(tx.settings.domains, asked.domain));
    if (asked.sensitivity) must(checkSensitivity(tx.actor, item.sensitivity, asked.sensitivity));
    if (asked.sensitivity && isLowered(item.sensitivity, asked.sensitivity)) requirePasskey(tx);
    if (asked.sensitivity && item.messageId)
      messageRows.update(tx.db, item.messageId, { sensitivity: asked.sensitivity });
    return viewInboxItem(tx, changeInboxItem(tx, item, { ...asked, ...linksFromSummary(tx, asked, item) }));
  },
};
