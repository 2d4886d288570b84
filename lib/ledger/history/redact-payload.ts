import { maySeeCard } from "@/lib/domain/grants/visibility";
import type { FieldValues, EventPayload } from "@/lib/domain/history/event";
import type { ReadContext } from "../context";
import { hiddenEvidenceOverrides } from "../review/hidden-evidence";
import { batchRows, evidenceRows, messageRows, taskRows } from "../tables";
import { withoutHiddenLinks } from "../vault/hidden-links";
import { getCaseIfVisible } from "../visibility";
import { type EventRow, parseEventPayload } from "./record";

/** Returns an event's payload without references to cards, notes and messages that the reader may not see. */
export function redactEventPayload(ctx: ReadContext, event: EventRow): EventPayload {
  const payload = parseEventPayload(event);
  if (ctx.actor.role === "owner") return payload;
  const { before, after, reason, data } = payload;
  const fields = {
    before: before && redactEventFields(ctx, event.stream, before),
    after: after && redactEventFields(ctx, event.stream, after),
  };
  // The reason for a filing can quote the message, so leave out the reason and data if the message is hidden.
  const filed = batchRows.find(ctx.db, event.correlationId)?.messageId;
  if (isHiddenMessage(ctx, filed) || isHiddenMessage(ctx, data?.messageId)) return fields;
  const evidence = typeof data?.evidenceId === "string" && evidenceRows.find(ctx.db, data.evidenceId);
  return {
    ...fields,
    // Some stored events name the moved note in their reason, and the note may be hidden.
    reason: reason?.replace(/^The note ".*" was moved$/s, "A linked note was moved"),
    data: data && { ...data, ...(evidence && hiddenEvidenceOverrides(ctx, evidence)) },
  };
}

function redactEventFields(ctx: ReadContext, cardId: string, fields: FieldValues): FieldValues {
  const shown = { ...withoutHiddenLinks(ctx, cardId, fields, "in history") };
  if (Array.isArray(fields.dependsOn))
    shown.dependsOn = fields.dependsOn.filter((id: string) =>
      maySeeCard(ctx.actor, taskRows.get(ctx.db, id)),
    );
  for (const field of ["caseId", "droppedWith"]) {
    const id = fields[field];
    if (typeof id === "string" && !getCaseIfVisible(ctx, id)) shown[field] = null;
  }
  if (isHiddenMessage(ctx, fields.messageId)) shown.messageId = null;
  return shown;
}

function isHiddenMessage({ db, actor }: ReadContext, id: unknown) {
  const message = typeof id === "string" ? messageRows.find(db, id) : undefined;
  return message !== undefined && !maySeeCard(actor, message);
}
