import { isInBrowser } from "@/lib/domain/authority/actor";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, refuse } from "@/lib/domain/decision";
import { AGENDA_STREAM, VAULT_STREAM } from "@/lib/domain/history/event";
import { cannotUndo, isReversible } from "@/lib/domain/history/undo";
import { atLeast } from "@/lib/domain/values";
import { passDownToTasks } from "../cases/tasks-of-case";
import type { Command, Writing } from "../context";
import { revokeIfHidden } from "../leases/end-run";
import { batchRows, caseRows, noteWriteRows, submissionRows, taskRows } from "../tables";
import { queueUndo, viewWrite } from "../vault/note-writes";
import { payloadOf } from "./record";
import { eventsOfChange, RESTORE } from "./restore";

export const undoChange: Command<"undoChange"> = {
  run(tx, { id }) {
    if (!isInBrowser(tx.actor))
      fail(refuse("human_required", "Only a person can undo a change.", "Make the opposite edit instead."));
    const change = eventsOfChange(tx, id);
    if (!change.some((event) => tx.actor.role === "owner" || event.actorId === tx.actor.id)) {
      fail(
        refuse("not_found", `You made no change "${id}".`, "Use the correlationId of one of your events."),
      );
    }
    if (batchRows.findBy(tx.db, "id", id))
      fail(refuse("illegal_transition", "That change is a batch.", "Undo it with POST /batches/{id}/undo."));
    if (!isReversible(change.map(({ type }) => type)))
      fail(cannotUndo("it did more than edit or move cards"));

    for (const event of change) RESTORE[event.type]?.(tx, event);
    const onCards = change.filter(({ stream }) => stream !== VAULT_STREAM && stream !== AGENDA_STREAM);
    const streams = [...new Set(onCards.map((event) => event.stream))];
    for (const stream of streams) checkStillSound(tx, stream);
    const writeIds = change.flatMap((event) =>
      event.type === "note.queued" ? [String(payloadOf(event).data?.writeId)] : [],
    );
    return {
      streams,
      noteWrites: writeIds.map((writeId) => queueUndo(tx, noteWriteRows.get(tx.db, writeId))),
    };
  },
  finish: (ctx, { streams, noteWrites }) => ({
    streams,
    noteWrites: noteWrites.map(({ id }) => viewWrite(ctx, noteWriteRows.get(ctx.db, id))),
  }),
};

/** Old values can be wrong in new surroundings. */
function checkStillSound(tx: Writing, id: string): void {
  const restored = caseRows.findBy(tx.db, "id", id);
  const card = restored ?? taskRows.get(tx.db, id);
  if (!tx.settings.domains.includes(card.domain)) fail(cannotUndo(`the domain "${card.domain}" is gone`));
  if ("lane" in card) {
    passDownToTasks(tx, card);
    return;
  }
  revokeIfHidden(tx, card);
  const parent = card.caseId === null ? undefined : caseRows.get(tx.db, card.caseId);
  if (
    parent &&
    (parent.domain !== card.domain || !atLeast(SENSITIVITIES, card.sensitivity, parent.sensitivity))
  ) {
    fail(cannotUndo("its case has changed since"));
  }
  if (
    card.status === "submitted" &&
    card.submissionId &&
    submissionRows.get(tx.db, card.submissionId).contextVersion !== card.contextVersion
  ) {
    fail(cannotUndo("the change of policy made its submission void"));
  }
}
