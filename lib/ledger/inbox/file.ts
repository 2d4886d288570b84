import type { ParsedOperationInput } from "@/lib/contracts/operations";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { entityFromNote } from "@/lib/domain/intake/entity";
import { distinct, maxOnScale, pick } from "@/lib/domain/values";
import { checkExpectedVersion, formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import { findCase, requireDomain } from "../cards/find";
import { insertCase } from "../cases/create-case";
import type { CommandHandler } from "../context";
import { fail, failField } from "../fail";
import { linkMessageToCase } from "../intake/apply";
import {
  withIntakeActor,
  type BatchContext,
  addBatchStep,
  runInBatch,
  withFullVisibility,
} from "../intake/batch";
import { recordIntakeCorrection } from "../intake/corrections";
import { listKnownEntities, reindexPeopleFolder } from "../intake/planner-context";
import { changeMessage, messageToIntakeItem, type Message } from "../intake/messages";
import {
  findUnusedNotePath,
  queueBatchNoteEdit,
  chooseSourceNotePath,
  queueSourceNote,
} from "../intake/notes";
import { planWithBuiltInPlanner, applyPlanOrAskQuestion } from "../intake/file-message";
import { correctionRows, inboxRows, messageRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { requireAvailableVault, findNote } from "../vault/find";
import { changeInboxItem, findInboxItem, type InboxItem, formatInboxRef, viewInboxItem } from "./items";

type FileItemInput = ParsedOperationInput<"fileInboxItem">;

export const fileInboxItem: CommandHandler<"fileInboxItem", void> = {
  inspect: reindexPeopleFolder,
  run(tx, asked) {
    const item = findInboxItem(tx, asked.id);
    if (item.stage === "filed")
      fail(
        "illegal_transition",
        `${formatInboxRef(item)} has been filed already.`,
        "Activity shows where it went.",
      );
    unwrapOrThrow(checkExpectedVersion(item, asked.expectedVersion));
    const message = messageRows.find(tx.db, item.messageId);
    const seen = viewInboxItem(tx, item);

    return runInBatch(tx, { title: item.title, message }, (batch) => {
      if (asked.as === "answered") answerQuestion(batch, message, asked);
      else fileAsRequested(batch, item, message, asked);
      // Filing can make the item too sensitive for the caller to see. If so, return what the caller saw before.
      const after = inboxRows.get(tx.db, item.id);
      const shown = maySeeCard(tx.actor, after)
        ? viewInboxItem(tx, after)
        : { ...seen, stage: "filed" as const };
      return { ...shown, batchId: batch.correlationId };
    });
  },
  finish: (_, filed) => filed,
};

/** Answers an inbox item's question by planning the item again with the chosen person or case. */
function answerQuestion(
  batch: BatchContext,
  message: Message | undefined,
  { person, caseId }: FileItemInput,
) {
  if (message?.state !== "inbox")
    failField("as", "It has no question to answer.", "File it as a task, a case or a note.");
  if (!person && !caseId) failField("person", "Say who is meant, or which case.");
  const all = withFullVisibility(batch);
  const entities = listKnownEntities(all);
  const meant = person ? findNote(batch, person) : undefined;
  if (meant && !entities.some(({ path }) => path === person))
    entities.push(entityFromNote(meant.path, meant.properties));

  // An item can ask first for the person and then for the case, so reuse an earlier answer about the person.
  const earlier = correctionRows
    .allBy(batch.db, "messageId", message.id)
    .find(({ field }) => field === "person")?.became;
  const told = { person: person ?? earlier, caseId: caseId && findCase(batch, caseId).id };
  const item = messageToIntakeItem(batch, message);
  const plan = planWithBuiltInPlanner(all, item, entities, told);
  const filed = applyPlanOrAskQuestion(all, message, item, plan, entities);
  if (person) recordIntakeCorrection(batch, filed, "person", null, person);
  if (told.caseId) recordIntakeCorrection(batch, filed, "case", null, told.caseId);
}

function fileAsRequested(
  batch: BatchContext,
  item: InboxItem,
  before: Message | undefined,
  { as, title = item.title, ...asked }: FileItemInput,
) {
  if (as === "archived") {
    changeInboxItem(batch, item, { stage: "archived" });
    addBatchStep(batch, "Archived it", undefined, { ref: formatInboxRef(item) });
    return;
  }
  if (as === "note") requireAvailableVault(batch);
  const asIntake = withIntakeActor(batch);
  const source = before
    ? chooseSourceNotePath(asIntake, before)
    : as === "note"
      ? queueIdeaNote(asIntake, item, title)
      : null;
  const parent = as === "task" && asked.caseId ? findCase(batch, asked.caseId) : undefined;
  const made = {
    ...pick(item, ["summary", "tags", "projectKey", "sensitivity"]),
    title,
    domain: requireDomain(batch, parent?.domain ?? asked.domain ?? item.domain),
    noteRefs: distinct([...item.noteRefs, ...(source === null ? [] : [{ path: source }])]),
  };
  const sourceRefs = [formatInboxRef(item), ...item.sourceRefs];
  const task = as === "task" ? addTask(batch, { ...made, sourceRefs, caseId: parent?.id }) : undefined;
  const opened = as === "case" ? insertCase(batch, { ...made, sourceRefs }) : undefined;
  const card = opened ?? parent;
  changeInboxItem(batch, item, {
    ...made,
    stage: as === "idea" ? "captured" : "filed",
    caseId: card?.id ?? null,
    taskId: task?.id ?? null,
  });
  const ref = task ? formatTaskRef(task) : opened ? formatCaseRef(opened) : formatInboxRef(item);
  const what = { task: "a to-do", case: "a case", idea: "an idea", note: "a note", answered: "" }[as];
  addBatchStep(batch, `Filed it as ${what}`, undefined, as === "note" && source ? { path: source } : { ref });
  if (!before) return;

  const message = changeMessage(batch, before, {
    state: "applied",
    domain: made.domain,
    sensitivity: maxOnScale(SENSITIVITIES, before.sensitivity, card?.sensitivity ?? "normal"),
    caseId: card?.id ?? null,
    openedCaseId: opened?.id ?? null,
    taskIds: task ? [task.id] : [],
    sourceNote: source,
  });
  if (card) linkMessageToCase(batch, message, card);
  queueSourceNote(asIntake, before, message, card);
}

function queueIdeaNote(
  batch: BatchContext,
  { summary, tags, sensitivity, number }: InboxItem,
  title: string,
): string | null {
  const path = findUnusedNotePath(batch, "resources", title, number, sensitivity);
  const properties = { ...(tags.length > 0 && { tags }), ...(sensitivity !== "normal" && { sensitivity }) };
  if (path) queueBatchNoteEdit(batch, path, { action: "create", text: summary, properties });
  return path ?? null;
}
