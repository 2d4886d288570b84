import { and, gt, inArray } from "drizzle-orm";
import * as z from "zod";
import { countRows } from "@/db/queries";
import { inboxItems } from "@/db/schema";
import { inboxItemView } from "@/lib/contracts/views/intake";
import { checkSensitivityChange } from "@/lib/domain/grants/authorise";
import { isSensitivityLowered, SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { unwrapOrThrow, throwNotFound } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { minOnScale } from "@/lib/domain/values";
import { checkExpectedVersion, DEFAULT_CARD_FIELDS } from "@/lib/domain/work/card";
import { initialAuditFields } from "../cards/change";
import { findVisibleCardName, requireDomain } from "../cards/find";
import type { CommandHandler, QueryHandler, ReadContext, WriteContext } from "../context";
import { diffFields, recordEvent } from "../history/record";
import { newId } from "../ids";
import { changeMessage, type Message, viewMessageRow } from "../intake/messages";
import { decodePageCursor, buildCursorPage } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { inboxRows, messageRows } from "../tables";
import { noteLinksAfterEdit } from "../vault/cards-of-note";
import { withoutHiddenLinks } from "../vault/hidden-links";
import { pickViewFields, getParticipantSummary } from "../views";
import { visibilityFilterFor, whereVisible } from "../visibility";
import { findMessageDeadline } from "./deadline";

export type InboxItem = typeof inboxItems.$inferSelect;

export function formatInboxRef({ number }: Pick<InboxItem, "number">): string {
  return `I-${number}`;
}

export function findInboxItem({ db, actor }: ReadContext, idOrRef: string): InboxItem {
  const number = /^I-(\d{1,15})$/i.exec(idOrRef)?.[1];
  const item = number ? inboxRows.findBy(db, "number", Number(number)) : inboxRows.find(db, idOrRef);
  return item && maySeeCard(actor, item) ? item : throwNotFound("inbox item", idOrRef);
}

function addInboxItem(
  tx: WriteContext,
  fields: Partial<InboxItem> & Pick<InboxItem, "title" | "domain" | "stage">,
) {
  const id = newId("inbox", tx.now);
  inboxRows.insert(tx.db, { id, ...DEFAULT_CARD_FIELDS, ...fields, ...initialAuditFields(tx) });
  recordEvent(tx, INTAKE_STREAM, "inbox.added", { data: { inboxItemId: id }, after: fields });
  return inboxRows.get(tx.db, id);
}

export function changeInboxItem(tx: WriteContext, item: InboxItem, patch: Partial<InboxItem>): InboxItem {
  const change = diffFields(item, patch);
  if (!change) return item;
  const changes = {
    ...change.after,
    version: item.version + 1,
    updatedAt: tx.now,
    lastChangedBy: tx.actor.id,
  };
  inboxRows.update(tx.db, item.id, changes);
  recordEvent(tx, INTAKE_STREAM, "inbox.edited", { data: { inboxItemId: item.id }, ...change });
  return { ...item, ...changes };
}

/**
 * Puts a message in the inbox, or updates its item there. `quote` is the part of it that is still to be filed, if the
 * rest has been.
 */
export function putMessageInInbox(
  tx: WriteContext,
  message: Message,
  fields: Pick<InboxItem, "stage" | "title" | "question">,
  quote?: string,
): InboxItem {
  const { id: messageId, domain, sensitivity, sourceNote, channel, item } = message;
  const dueOn = fields.stage === "unfiled" ? findMessageDeadline(tx, message, quote) : null;
  const all = {
    ...fields,
    dueOn,
    domain,
    sensitivity,
    noteRefs: sourceNote === null ? [] : [{ path: sourceNote }],
  };
  const known = inboxRows.findBy(tx.db, "messageId", messageId);
  return known
    ? changeInboxItem(tx, known, all)
    : addInboxItem(tx, { ...all, messageId, sourceRefs: [`${channel}: ${item.externalId}`] });
}

export function viewInboxItem(ctx: ReadContext, item: InboxItem) {
  return pickViewFields(inboxItemView, {
    ...withoutHiddenLinks(ctx, item.id, item),
    ref: formatInboxRef(item),
    message: item.messageId === null ? null : viewMessageRow(ctx, messageRows.get(ctx.db, item.messageId)),
    card: findVisibleCardName(ctx, item.taskId ?? item.caseId) ?? null,
    createdBy: getParticipantSummary(ctx, item.createdBy),
    lastChangedBy: getParticipantSummary(ctx, item.lastChangedBy),
  });
}

export const listInbox = ((ctx, { stage = ["unfiled"], domain, limit, cursor }) => {
  const wanted = and(
    inArray(inboxItems.stage, stage),
    whereVisible(inboxItems, visibilityFilterFor(ctx.actor, domain)),
  );
  const after = gt(inboxItems.number, decodePageCursor(cursor, z.int()) ?? 0);
  const rows = ctx.db
    .select()
    .from(inboxItems)
    .where(and(wanted, after))
    .orderBy(inboxItems.number)
    .limit(limit + 1)
    .all();
  return buildCursorPage(rows, {
    limit,
    total: countRows(ctx.db, inboxItems, wanted),
    keyOf: ({ number }) => number,
    view: (item) => viewInboxItem(ctx, item),
  });
}) satisfies QueryHandler<"listInbox">;

export const addIdea: CommandHandler<"addIdea"> = {
  run(tx, asked) {
    const sensitivity = asked.sensitivity ?? minOnScale(SENSITIVITIES, "private", tx.actor.maxSensitivity);
    unwrapOrThrow(checkSensitivityChange(tx.actor, "normal", sensitivity));
    const domain = requireDomain(tx, asked.domain);
    const fields = { ...asked, ...noteLinksAfterEdit(tx, asked), domain, sensitivity };
    return viewInboxItem(tx, addInboxItem(tx, { ...fields, stage: "captured" }));
  },
};

export const updateInboxItem: CommandHandler<"updateInboxItem"> = {
  run(tx, { id, expectedVersion, ...asked }) {
    const item = findInboxItem(tx, id);
    unwrapOrThrow(checkExpectedVersion(item, expectedVersion));
    if (asked.domain) requireDomain(tx, asked.domain);
    if (asked.sensitivity)
      unwrapOrThrow(checkSensitivityChange(tx.actor, item.sensitivity, asked.sensitivity));
    if (asked.sensitivity && isSensitivityLowered(item.sensitivity, asked.sensitivity)) requirePasskey(tx);
    const changed = changeInboxItem(tx, item, { ...asked, ...noteLinksAfterEdit(tx, asked, item) });
    if (asked.sensitivity && item.messageId)
      changeMessage(tx, messageRows.get(tx.db, item.messageId), { sensitivity: asked.sensitivity });
    return viewInboxItem(tx, changed);
  },
  awaitsOutbox: ({ sensitivity }) => sensitivity !== undefined,
};
