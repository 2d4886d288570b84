import type { Parsed } from "@/lib/contracts/operations";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, must, refuse, refuseField } from "@/lib/domain/decision";
import { entityOf } from "@/lib/domain/routing/entity";
import { distinct, greatest, pick } from "@/lib/domain/values";
import { caseRef, chooseDomain, taskRef } from "@/lib/domain/work/card";
import { findCase } from "../cards/find";
import { openCase } from "../cases/create-case";
import type { Command } from "../context";
import { linkToCase } from "../intake/apply";
import { asRouter, type Batch, did, inBatch } from "../intake/batch";
import { noteCorrection } from "../intake/corrections";
import { entitiesKnown, refreshPeople } from "../intake/knowledge";
import { changeMessage, itemOf, type Message } from "../intake/messages";
import { freePathIn, queueEdit, sourcePathFor, writeSource } from "../intake/notes";
import { builtInPlan, followPlan } from "../intake/route";
import { correctionRows, inboxRows, messageRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { availableVault, findNote } from "../vault/find";
import { changeInboxItem, findInboxItem, type InboxItem, inboxRef, viewInboxItem } from "./items";

type Asked = Parsed<"fileInboxItem">;

export const fileInboxItem: Command<"fileInboxItem", void> = {
  inspect: refreshPeople,
  run(tx, asked) {
    const item = findInboxItem(tx, asked.id);
    if (item.stage === "filed")
      fail(
        refuse(
          "illegal_transition",
          `${inboxRef(item)} has been filed already.`,
          "Activity shows where it went.",
        ),
      );
    const message = item.messageId === null ? undefined : messageRows.get(tx.db, item.messageId);

    return inBatch(tx, { title: item.title, message }, (batch) => {
      if (asked.as === "answered") answer(batch, message, asked);
      else file(batch, item, message, asked);
      return { ...viewInboxItem(tx, inboxRows.get(tx.db, item.id)), batchId: batch.correlationId };
    });
  },
  finish: (_, filed) => filed,
};

/** Plans the item again, knowing who or which case is meant. */
function answer(batch: Batch, message: Message | undefined, { person, caseId }: Asked): void {
  if (message?.state !== "inbox")
    fail(refuseField("as", "It has no question to answer.", "File it as a task, a case or a note."));
  if (!person && !caseId) fail(refuseField("person", "Say who is meant, or which case."));
  const entities = entitiesKnown(batch);
  if (person && !entities.some(({ path }) => path === person))
    entities.push(entityOf(person, findNote(batch, person).properties));

  // An item can ask who, and then which case.
  const earlier = correctionRows
    .allBy(batch.db, "messageId", message.id)
    .find(({ field }) => field === "person")?.became;
  const told = { person: person ?? earlier, caseId: caseId && findCase(batch, caseId).id };
  const item = itemOf(batch, message);
  const filed = followPlan(batch, message, item, builtInPlan(batch, item, entities, told), entities);
  if (person) noteCorrection(batch, filed, "person", null, person);
  if (told.caseId) noteCorrection(batch, filed, "case", null, told.caseId);
}

function file(
  batch: Batch,
  item: InboxItem,
  before: Message | undefined,
  { as, title = item.title, ...asked }: Asked,
): void {
  if (as === "archived") {
    changeInboxItem(batch, item, { stage: "archived" });
    did(batch, "Archived it", undefined, { ref: inboxRef(item) });
    return;
  }
  if (as === "note") availableVault(batch);
  const router = asRouter(batch);
  const source = before
    ? sourcePathFor(router, before)
    : as === "note"
      ? ideaAsNote(router, item, title)
      : null;
  const parent = as === "task" && asked.caseId ? findCase(batch, asked.caseId) : undefined;
  const made = {
    ...pick(item, ["summary", "tags", "projectKey", "sensitivity"]),
    title,
    domain: must(chooseDomain(batch.settings.domains, parent?.domain ?? asked.domain ?? item.domain)),
    noteRefs: distinct([...item.noteRefs, ...(source === null ? [] : [{ path: source }])]),
  };
  const sourceRefs = [inboxRef(item), ...item.sourceRefs];
  const task = as === "task" ? addTask(batch, { ...made, sourceRefs, caseId: parent?.id }) : undefined;
  const opened = as === "case" ? openCase(batch, { ...made, sourceRefs }) : undefined;
  const card = opened ?? parent;
  changeInboxItem(batch, item, {
    ...made,
    stage: as === "idea" ? "captured" : "filed",
    caseId: card?.id ?? null,
    taskId: task?.id ?? null,
  });
  const ref = task ? taskRef(task) : opened ? caseRef(opened) : inboxRef(item);
  did(
    batch,
    `Filed it as ${{ task: "a to-do", case: "a case", idea: "an idea", note: "a note", answered: "" }[as]}`,
    undefined,
    as === "note" && source ? { path: source } : { ref },
  );
  if (!before) return;

  const message = changeMessage(batch, before, {
    state: "applied",
    domain: made.domain,
    sensitivity: greatest(SENSITIVITIES, before.sensitivity, card?.sensitivity ?? "normal"),
    caseId: card?.id ?? null,
    openedCaseId: opened?.id ?? null,
    taskIds: task ? [task.id] : [],
    sourceNote: source,
  });
  if (card) linkToCase(batch, message, card);
  writeSource(router, before, message, card);
}

function ideaAsNote(
  batch: Batch,
  { summary, tags, sensitivity, number }: InboxItem,
  title: string,
): string | null {
  const path = freePathIn(batch, "resources", title, number);
  const properties = { ...(tags.length > 0 && { tags }), ...(sensitivity !== "normal" && { sensitivity }) };
  if (path) queueEdit(batch, path, { action: "create", text: summary, properties });
  return path ?? null;
}
