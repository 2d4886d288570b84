import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { EventType, FieldValues } from "@/lib/domain/history/event";
import { keysOf, isDeepEqual } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { INHERITED_FROM_CASE_REASON } from "../cases/tasks-of-case";
import type { ReadContext } from "../context";
import { batchRows } from "../tables";
import { type EventRow, listLaterEventsInStream, parseEventPayload } from "./record";

/** Events that add content which is stored outside the card's row. Any of them counts as an edit. */
const CONTENT_ADDED_EVENTS: EventType[] = ["comment.added", "list.changed"];
/** Fields that change as a side effect, and so do not count as edits. */
const BOOKKEEPING_FIELDS = ["position", "contextVersion", "policyAgents", "policyByPerson"];

/**
 * Returns true if a participant has edited the card since the event, and the edit has not been reverted. Changes made
 * by Docket itself or by a batch do not count.
 */
export function wasCardEditedSinceEvent({ db }: ReadContext, card: Card, since: EventRow) {
  const later = listLaterEventsInStream(db, since).filter(
    (event) =>
      event.actorId !== SYSTEM_ACTOR.id &&
      !batchRows.find(db, event.correlationId) &&
      parseEventPayload(event).reason !== INHERITED_FROM_CASE_REASON,
  );
  if (later.some(({ type }) => CONTENT_ADDED_EVENTS.includes(type))) return true;
  const edits = later.filter(({ type }) => type !== "change.undone" && type !== "message.unlinked");
  const leftAs = edits.reduceRight<FieldValues>(
    (values, event) => ({ ...values, ...parseEventPayload(event).before }),
    {},
  );
  const present: FieldValues = { ...card };
  return keysOf(leftAs).some(
    (field) => !BOOKKEEPING_FIELDS.includes(field) && !isDeepEqual(leftAs[field], present[field]),
  );
}
