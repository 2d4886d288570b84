import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { throwRefusal, refuse, refuseField } from "@/lib/domain/decision";
import { entityFromNote } from "@/lib/domain/intake/entity";
import { distinct, maxOnScale } from "@/lib/domain/values";
import { formatCaseRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { noteNameFromPath, type NoteRef } from "@/lib/domain/work/note-ref";
import { isOpenStatus, type Task } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { findCase } from "../cards/find";
import { positionAtTopOfLane } from "../cases/position";
import { listOpenTasksOfCase } from "../cases/tasks-of-case";
import type { CommandHandler, ReadContext } from "../context";
import { correctionRows, taskRows } from "../tables";
import { editTask } from "../tasks/update-task";
import { findNote } from "../vault/find";
import { getCaseIfVisible } from "../visibility";
import { linkMessageToCase } from "./apply";
import { type BatchContext, addBatchStep, runInBatch } from "./batch";
import { recordIntakeCorrection } from "./corrections";
import { reindexPeopleFolder } from "./planner-context";
import { changeMessage, findMessage, type Message, listCaseMessages, viewMessageRow } from "./messages";
import { queuePersonLogEntry, queueBatchNoteEdit } from "./notes";

export const correctMessage: CommandHandler<"correctMessage", void> = {
  inspect: reindexPeopleFolder,
  run(tx, { id, caseId, person, insteadOf }) {
    const before = findMessage(tx, id);
    if (before.state !== "applied")
      throwRefusal(
        refuse(
          "illegal_transition",
          "That message has not been filed yet.",
          `File it: POST /messages/${id}/filing.`,
        ),
      );
    const wanted = caseId === undefined ? undefined : findCase(tx, caseId);
    if (insteadOf && !(person && before.entityNotes.includes(insteadOf)))
      throwRefusal(
        refuseField("insteadOf", "Name one of the message's entityNotes, and the person who was meant."),
      );
    const isNewPerson = person !== undefined && !before.entityNotes.includes(findNote(tx, person).path);
    const isNewCase = wanted !== undefined && wanted.id !== before.caseId;
    if (!isNewCase && !isNewPerson) return viewMessageRow(tx, before);
    if (tx.actor.kind !== "person" && correctionRows.allBy(tx.db, "messageId", id).length > 0)
      throwRefusal(
        refuse(
          "forbidden",
          "A person has corrected that message, which no plan may reverse.",
          "Ask in a comment.",
        ),
      );

    const message = runInBatch(tx, { title: before.title, message: before }, (batch) => {
      const moved = isNewCase ? moveToCase(batch, before, wanted) : before;
      return isNewPerson ? replacePerson(batch, moved, person, insteadOf) : moved;
    });
    if (isNewCase) recordIntakeCorrection(tx, message, "case", before.caseId, wanted.id);
    if (isNewPerson) recordIntakeCorrection(tx, message, "person", insteadOf ?? null, person);
    return viewMessageRow(tx, message);
  },
  awaitsOutbox: true,
};

function openTasksFromMessage(ctx: ReadContext, { taskIds, caseId }: Message): Task[] {
  return taskIds
    .map((id) => taskRows.get(ctx.db, id))
    .filter((task) => isOpenStatus(task.status) && task.caseId === caseId && maySeeCard(ctx.actor, task));
}

function moveToCase(batch: BatchContext, before: Message, card: Case): Message {
  const tasks = openTasksFromMessage(batch, before);
  if (tasks.length > 0 && ENDED_LANES.includes(card.lane))
    throwRefusal(
      refuseField(
        "caseId",
        `${formatCaseRef(card)} is ${card.lane}, and takes no open tasks.`,
        "Reopen it first.",
      ),
    );
  for (const task of tasks) editTask(batch, task, { caseId: card.id });
  const sensitivity = maxOnScale(SENSITIVITIES, before.sensitivity, card.sensitivity);
  const message = changeMessage(batch, before, { caseId: card.id, domain: card.domain, sensitivity });
  linkMessageToCase(batch, message, card);
  addBatchStep(batch, `Moved it to “${card.title}”`, undefined, { ref: formatCaseRef(card) });

  const left = getCaseIfVisible(batch, before.caseId);
  if (
    left &&
    before.openedCaseId === before.caseId &&
    listCaseMessages(batch, left.id, 1).length + listOpenTasksOfCase(batch, left).length === 0
  ) {
    const dropped = { lane: "dropped", position: positionAtTopOfLane(batch, left, "dropped") } as const;
    changeCase(batch, left, dropped, {
      type: "case.moved",
      reason: `What it was opened for is in ${formatCaseRef(card)}`,
    });
    addBatchStep(batch, `Dropped “${left.title}”`, "Nothing was left in it", { ref: formatCaseRef(left) });
  }
  for (const path of message.entityNotes) queueCaseListRefresh(batch, path);
  return message;
}

/**
 * Links a message to the right person instead of the wrong one. The line in the wrong person's Log stays, because
 * Docket never rewrites a Log.
 */
function replacePerson(
  batch: BatchContext,
  before: Message,
  person: string,
  wrong: string | undefined,
): Message {
  const swapped = (refs: NoteRef[]) =>
    distinct([...refs.filter(({ path }) => path !== wrong), { path: person }]);
  const { properties, sensitivity: ofPerson } = findNote(batch, person);
  const entity = entityFromNote(person, properties);
  const sensitivity = maxOnScale(
    SENSITIVITIES,
    before.sensitivity,
    ofPerson === "private" ? "normal" : ofPerson,
  );
  const message = changeMessage(batch, before, {
    sensitivity,
    entityNotes: [...before.entityNotes.filter((path) => path !== wrong), person],
  });
  for (const task of openTasksFromMessage(batch, message))
    changeTask(batch, task, { noteRefs: swapped(task.noteRefs) }, { type: "task.edited" });
  const card = getCaseIfVisible(batch, message.caseId);
  if (card) {
    const noteRefs =
      card.id === message.openedCaseId
        ? swapped(card.noteRefs)
        : distinct([...card.noteRefs, { path: person }]);
    changeCase(batch, card, { noteRefs }, { type: "case.edited" });
  }
  queuePersonLogEntry(batch, message, entity, card);
  if (wrong) queueCaseListRefresh(batch, wrong);
  addBatchStep(
    batch,
    `Linked ${noteNameFromPath(person)}${wrong ? ` instead of ${noteNameFromPath(wrong)}` : ""}`,
    undefined,
    {
      path: person,
    },
  );
  return message;
}

function queueCaseListRefresh(batch: BatchContext, path: string): void {
  if (batch.vault?.read(path)) queueBatchNoteEdit(batch, path, { action: "entry", lines: [] });
}
