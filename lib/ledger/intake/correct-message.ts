import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import { distinct, greatest } from "@/lib/domain/values";
import { caseRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { noteName, type NoteRef } from "@/lib/domain/work/note-ref";
import { isOpen, type Task } from "@/lib/domain/work/task";
import { changeCase, changeTask } from "../cards/change";
import { findCase } from "../cards/find";
import { positionAtTop } from "../cases/position";
import { openTasksOf } from "../cases/tasks-of-case";
import type { Command, Reading } from "../context";
import { correctionRows, taskRows } from "../tables";
import { editTask } from "../tasks/update-task";
import { findNote } from "../vault/find";
import { visibleCase } from "../visibility";
import { linkToCase } from "./apply";
import { type Batch, did, inBatch } from "./batch";
import { noteCorrection } from "./corrections";
import { refreshPeople } from "./knowledge";
import { changeMessage, findMessage, type Message, messagesOf, viewMessageRow } from "./messages";
import { logFor, queueEdit } from "./notes";

export const correctMessage: Command<"correctMessage", void> = {
  inspect: refreshPeople,
  run(tx, { id, caseId, person, insteadOf }) {
    const before = findMessage(tx, id);
    if (before.state !== "applied")
      fail(
        refuse(
          "illegal_transition",
          "That message has not been filed yet.",
          `File it: POST /messages/${id}/filing.`,
        ),
      );
    const wanted = caseId === undefined ? undefined : findCase(tx, caseId);
    if (insteadOf && !(person && before.entityNotes.includes(insteadOf)))
      fail(refuseField("insteadOf", "Name one of the message's entityNotes, and the person who was meant."));
    const isNewPerson = person !== undefined && !before.entityNotes.includes(findNote(tx, person).path);
    const isNewCase = wanted !== undefined && wanted.id !== before.caseId;
    if (!isNewCase && !isNewPerson) return viewMessageRow(before);
    if (tx.actor.kind !== "person" && correctionRows.allBy(tx.db, "messageId", id).length > 0)
      fail(
        refuse(
          "forbidden",
          "A person has corrected that message, which no plan may reverse.",
          "Ask in a comment.",
        ),
      );

    const message = inBatch(tx, { title: before.title, message: before }, (batch) => {
      const moved = isNewCase ? moveToCase(batch, before, wanted) : before;
      return isNewPerson ? replacePerson(batch, moved, person, insteadOf) : moved;
    });
    if (isNewCase) noteCorrection(tx, message, "case", before.caseId, wanted.id);
    if (isNewPerson) noteCorrection(tx, message, "person", insteadOf ?? null, person);
    return viewMessageRow(message);
  },
  awaitsOutbox: true,
};

function ownTasks(ctx: Reading, { taskIds, caseId }: Message): Task[] {
  return taskIds
    .map((id) => taskRows.get(ctx.db, id))
    .filter((task) => isOpen(task.status) && task.caseId === caseId && maySee(ctx.actor, task));
}

function moveToCase(batch: Batch, before: Message, card: Case): Message {
  const tasks = ownTasks(batch, before);
  if (tasks.length > 0 && ENDED_LANES.includes(card.lane))
    fail(
      refuseField("caseId", `${caseRef(card)} is ${card.lane}, and takes no open tasks.`, "Reopen it first."),
    );
  for (const task of tasks) editTask(batch, task, { caseId: card.id });
  const sensitivity = greatest(SENSITIVITIES, before.sensitivity, card.sensitivity);
  const message = changeMessage(batch, before, { caseId: card.id, domain: card.domain, sensitivity });
  linkToCase(batch, message, card);
  did(batch, `Moved it to “${card.title}”`, undefined, { ref: caseRef(card) });

  const left = visibleCase(batch, before.caseId);
  if (
    left &&
    before.openedCaseId === before.caseId &&
    messagesOf(batch, left.id, 1).length + openTasksOf(batch, left).length === 0
  ) {
    const dropped = { lane: "dropped", position: positionAtTop(batch, left, "dropped") } as const;
    changeCase(batch, left, dropped, {
      type: "case.moved",
      reason: `What it was opened for is in ${caseRef(card)}`,
    });
    did(batch, `Dropped “${left.title}”`, "Nothing was left in it", { ref: caseRef(left) });
  }
  for (const path of message.entityNotes) relist(batch, path);
  return message;
}

/** The line in the wrong person's Log stays, since Docket rewrites no Log. */
function replacePerson(batch: Batch, before: Message, person: string, wrong: string | undefined): Message {
  const swapped = (refs: NoteRef[]) =>
    distinct([...refs.filter(({ path }) => path !== wrong), { path: person }]);
  const message = changeMessage(batch, before, {
    entityNotes: [...before.entityNotes.filter((path) => path !== wrong), person],
  });
  for (const task of ownTasks(batch, message))
    changeTask(batch, task, { noteRefs: swapped(task.noteRefs) }, { type: "task.edited" });
  const card = visibleCase(batch, message.caseId);
  if (card) {
    const noteRefs =
      card.id === message.openedCaseId
        ? swapped(card.noteRefs)
        : distinct([...card.noteRefs, { path: person }]);
    changeCase(batch, card, { noteRefs }, { type: "case.edited" });
  }
  logFor(batch, message, person, card);
  if (wrong) relist(batch, wrong);
  did(batch, `Linked ${noteName(person)}${wrong ? ` instead of ${noteName(wrong)}` : ""}`, undefined, {
    path: person,
  });
  return message;
}

function relist(batch: Batch, path: string): void {
  if (batch.vault?.read(path)) queueEdit(batch, path, { action: "entry", lines: [] });
}
