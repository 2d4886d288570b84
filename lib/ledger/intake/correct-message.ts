import { refuse, throwRefusal } from "@/lib/domain/decision";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { entityFromNote } from "@/lib/domain/intake/entity";
import { hasBeenFiled } from "@/lib/domain/intake/filed";
import { distinct, maxOnScale, pick } from "@/lib/domain/values";
import { formatCaseRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { isOpenStatus, type Task } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { findCase } from "../cards/find";
import { insertCase } from "../cases/create-case";
import { positionAtTopOfLane } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { CommandHandler, ReadContext } from "../context";
import { fail, failField } from "../fail";
import { correctionRows, taskRows } from "../tables";
import { editTask } from "../tasks/update-task";
import { findNote } from "../vault/find";
import { listTopicPathsOfCase, withTopicNote } from "../vault/topic-notes";
import { getCaseIfVisible } from "../visibility";
import { addBatchStep, type BatchContext, runInBatch } from "./batch";
import { linkMessageToCase } from "./case-links";
import { recordIntakeCorrection } from "./corrections";
import { changeMessage, findMessage, listCaseMessages, type Message, viewMessageRow } from "./messages";
import { queueBatchNoteEdit } from "./notes";
import { reindexPeopleFolder } from "./planner-context";
import { relinkNotes, unlinkFromCase } from "./relink";

export const correctMessage: CommandHandler<"correctMessage", void> = {
  inspect: reindexPeopleFolder,
  run(tx, { id, caseId, newCase, person, insteadOf }) {
    const before = findMessage(tx, id);
    if (!hasBeenFiled(before))
      fail(
        "illegal_transition",
        "That message has not been filed yet.",
        `File it: POST /messages/${id}/filing.`,
      );
    if (newCase && caseId !== undefined)
      failField("newCase", "Give a case or the title of a new one, not both.");
    if (insteadOf && !before.entityNotes.includes(insteadOf))
      failField("insteadOf", "Name one of the message's entityNotes.");
    const wanted = caseId ? findCase(tx, caseId) : undefined;
    const meant = person && findNote(tx, person).path;
    const added = meant && !before.entityNotes.includes(meant) ? meant : undefined;
    const removed = insteadOf === meant ? undefined : insteadOf;
    const isMoved = newCase !== undefined || (caseId !== undefined && (wanted?.id ?? null) !== before.caseId);
    if (!isMoved && !added && !removed) return { ...viewMessageRow(tx, before), batchId: null };
    if (tx.actor.kind !== "person" && correctionRows.allBy(tx.db, "messageId", id).length > 0)
      throwRefusal(
        refuse(
          "forbidden",
          "A person has corrected that message, which no plan may reverse.",
          "Ask in a comment.",
        ),
      );

    const [message, batchId] = runInBatch(tx, { title: before.title, message: before }, (batch) => {
      let after = (added ?? removed) ? changePeople(batch, before, added, removed) : before;
      if (isMoved)
        after = moveToCase(batch, after, newCase ? openCase(batch, after, newCase) : wanted, !!newCase);
      const card = getCaseIfVisible(batch, after.caseId);
      if (card) linkMessageToCase(batch, after, card);
      relinkNotes(batch, before, after, card);
      return [after, batch.correlationId] as const;
    });
    if (isMoved && message.caseId) recordIntakeCorrection(tx, message, "case", before.caseId, message.caseId);
    if (added) recordIntakeCorrection(tx, message, "person", removed ?? null, added);
    return { ...viewMessageRow(tx, message), batchId };
  },
  awaitsOutbox: true,
};

function tasksFromMessage(ctx: ReadContext, { taskIds }: Message): Task[] {
  return taskIds.map((id) => taskRows.get(ctx.db, id)).filter((task) => maySeeCard(ctx.actor, task));
}

function changePeople(
  batch: BatchContext,
  before: Message,
  added: string | undefined,
  removed: string | undefined,
): Message {
  const note = added ? findNote(batch, added) : undefined;
  const level = note && note.sensitivity !== "private" ? note.sensitivity : "normal";
  const message = changeMessage(batch, before, {
    sensitivity: maxOnScale(SENSITIVITIES, before.sensitivity, level),
    entityNotes: [...before.entityNotes.filter((path) => path !== removed), ...(added ? [added] : [])],
  });
  for (const task of tasksFromMessage(batch, message)) {
    const noteRefs = distinct([
      ...task.noteRefs.filter(({ path }) => path !== removed),
      ...(added ? [{ path: added }] : []),
    ]);
    const isOwedToWrongPerson = removed && task.owedTo === noteNameFromPath(removed);
    const owedTo = isOwedToWrongPerson
      ? note
        ? entityFromNote(note.path, note.properties).name
        : null
      : task.owedTo;
    changeTask(batch, task, { noteRefs, owedTo }, { type: "task.edited" });
  }
  if (removed) unlinkFromCase(batch, message, [removed]);

  const [right, wrong] = [added, removed].map((path) => path && noteNameFromPath(path));
  const did = right ? `Linked ${right}${wrong ? ` instead of ${wrong}` : ""}` : `Unlinked ${wrong ?? ""}`;
  addBatchStep(batch, did, undefined, added ? { path: added } : {});
  return message;
}

function openCase(batch: BatchContext, message: Message, title: string): Case {
  const sourceRefs = [`${message.channel}: ${message.item.externalId}`];
  const fields = { ...pick(message, ["domain", "sensitivity"]), title, sourceRefs, noteRefs: [] };
  const card = insertCase(batch, { ...fields, noteRefs: withTopicNote(batch, fields) });
  for (const path of listTopicPathsOfCase(batch, card))
    queueBatchNoteEdit(batch, path, { action: "entry", lines: [] });
  return card;
}

function moveToCase(batch: BatchContext, before: Message, card: Case | undefined, isNew: boolean): Message {
  const tasks = tasksFromMessage(batch, before).filter(
    ({ status, caseId }) => isOpenStatus(status) && caseId === before.caseId,
  );
  if (card && tasks.length > 0 && ENDED_LANES.includes(card.lane))
    failField(
      "caseId",
      `${formatCaseRef(card)} is ${card.lane}, and takes no open tasks.`,
      "Reopen it first.",
    );
  for (const task of tasks) editTask(batch, task, { caseId: card?.id ?? null });
  unlinkFromCase(batch, before, [...before.entityNotes, ...(before.sourceNote ? [before.sourceNote] : [])]);
  const message = changeMessage(batch, before, {
    caseId: card?.id ?? null,
    ...(isNew && { openedCaseId: card?.id }),
    domain: card?.domain ?? before.domain,
    sensitivity: maxOnScale(SENSITIVITIES, before.sensitivity, card?.sensitivity ?? "normal"),
  });
  const did = card ? `Moved it to ${isNew ? "the new case " : ""}“${card.title}”` : "Took it out of its case";
  addBatchStep(batch, did, undefined, card && { ref: formatCaseRef(card) });

  const left = getCaseIfVisible(batch, before.caseId);
  if (
    left &&
    before.openedCaseId === left.id &&
    listCaseMessages(batch, left.id, 1).length + listOpenTasksOfCase(batch, left).length === 0
  ) {
    const dropped = { lane: "dropped", position: positionAtTopOfLane(batch, left, "dropped") } as const;
    changeCase(batch, left, dropped, { type: "case.moved", reason: "What it was opened for has been moved" });
    addBatchStep(batch, `Dropped “${left.title}”`, "Nothing was left in it", { ref: formatCaseRef(left) });
  }
  return message;
}
