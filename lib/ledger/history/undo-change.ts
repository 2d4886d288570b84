import { isPersonInBrowser } from "@/lib/domain/auth/actor";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { throwRefusal } from "@/lib/domain/decision";
import { AGENDA_STREAM, INTAKE_STREAM, VAULT_STREAM } from "@/lib/domain/history/event";
import { refuseUndo, areEventsUndoable } from "@/lib/domain/history/undo";
import { isAtLeastOnScale } from "@/lib/domain/values";
import { getCardById } from "../cards/find";
import { propagateCaseDomainAndSensitivity } from "../cases/tasks-of-case";
import type { CommandHandler, WriteContext } from "../context";
import { fail } from "../fail";
import { revokeClaimIfTaskHidden } from "../leases/end-run";
import { batchRows, caseRows, noteWriteRows, submissionRows } from "../tables";
import { queueNoteWriteUndo, viewNoteWrite } from "../vault/note-writes";
import { parseEventPayload } from "./record";
import { listEventsOfChange, EDIT_UNDO_HANDLERS } from "./undo-handlers";

export const undoChange: CommandHandler<"undoChange"> = {
  run(tx, { id }) {
    if (!isPersonInBrowser(tx.actor))
      fail("human_required", "Only a person can undo a change.", "Make the opposite edit instead.");
    const change = listEventsOfChange(tx, id);
    if (!change.some((event) => tx.actor.role === "owner" || event.actorId === tx.actor.id))
      fail("not_found", `You made no change "${id}".`, "Use the correlationId of one of your events.");
    if (batchRows.find(tx.db, id))
      fail("illegal_transition", "That change is a batch.", "Undo it with POST /batches/{id}/undo.");
    if (!areEventsUndoable(change.map(({ type }) => type)))
      throwRefusal(refuseUndo("it did more than edit or move cards"));

    for (const event of change) EDIT_UNDO_HANDLERS[event.type]?.(tx, event);
    const onCards = change.filter(
      ({ stream }) => ![VAULT_STREAM, AGENDA_STREAM, INTAKE_STREAM].includes(stream),
    );
    const streams = [...new Set(onCards.map((event) => event.stream))];
    for (const stream of streams) checkCardValidAfterUndo(tx, stream);
    const writeIds = change.flatMap((event) =>
      event.type === "note.queued" ? [String(parseEventPayload(event).data?.writeId)] : [],
    );
    return {
      streams,
      noteWrites: writeIds.map((writeId) => queueNoteWriteUndo(tx, noteWriteRows.get(tx.db, writeId))),
    };
  },
  finish: (ctx, { streams, noteWrites }) => ({
    streams,
    noteWrites: noteWrites.map(({ id }) => viewNoteWrite(ctx, noteWriteRows.get(ctx.db, id))),
  }),
};

/**
 * Checks a card after an undo, because its old values may conflict with later changes to its case or the settings.
 * Throws a refusal if they do.
 */
function checkCardValidAfterUndo(tx: WriteContext, id: string) {
  const card = getCardById(tx.db, id);
  if (!tx.settings.domains.includes(card.domain))
    throwRefusal(refuseUndo(`the domain "${card.domain}" is gone`));
  if ("lane" in card) {
    propagateCaseDomainAndSensitivity(tx, card);
    return;
  }
  revokeClaimIfTaskHidden(tx, card);
  const parent = caseRows.find(tx.db, card.caseId);
  if (
    parent &&
    (parent.domain !== card.domain || !isAtLeastOnScale(SENSITIVITIES, card.sensitivity, parent.sensitivity))
  ) {
    throwRefusal(refuseUndo("its case has changed since"));
  }
  if (
    card.status === "submitted" &&
    card.submissionId &&
    submissionRows.get(tx.db, card.submissionId).contextVersion !== card.contextVersion
  ) {
    throwRefusal(refuseUndo("the change of policy made its submission void"));
  }
}
