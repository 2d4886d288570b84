import type { ParsedOperationInput } from "@/lib/contracts/operations";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { entityFromNote } from "@/lib/domain/intake/entity";
import { hasBeenFiled } from "@/lib/domain/intake/filed";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { isBulkMail } from "@/lib/domain/intake/planner/bulk";
import { findPeopleInItem } from "@/lib/domain/intake/planner/people";
import { distinct, maxOnScale, pick } from "@/lib/domain/values";
import { checkExpectedVersion, formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { findCase, requireDomain } from "../cards/find";
import { insertCase } from "../cases/create-case";
import type { CommandHandler, ReadContext } from "../context";
import { fail, failField } from "../fail";
import { linkMessageToCase } from "../intake/case-links";
import {
  withIntakeActor,
  type BatchContext,
  addBatchStep,
  runInBatch,
  withFullVisibility,
} from "../intake/batch";
import { queueForModel } from "../intake/model/queue";
import { recordIntakeCorrection } from "../intake/corrections";
import { createPlannerContext, listKnownEntities, reindexPeopleFolder } from "../intake/planner-context";
import { changeMessage, messageToIntakeItem, type Message } from "../intake/messages";
import {
  findUnusedNotePath,
  queueBatchNoteEdit,
  chooseSourceNotePath,
  queuePersonLogEntry,
  queueSourceNote,
} from "../intake/notes";
import { planWithBuiltInPlanner, applyPlanOrAskQuestion } from "../intake/file-message";
import { correctionRows, inboxRows, messageRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { requireAvailableVault, findNote } from "../vault/find";
import { listTopicPathsOfCase, withTopicNote } from "../vault/topic-notes";
import { getCaseIfVisible } from "../visibility";
import { findMessageDeadline } from "./deadline";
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
      if (asked.as === "answered") answerQuestion(batch, item, message, asked);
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
  { question }: InboxItem,
  message: Message | undefined,
  { person, caseId }: FileItemInput,
) {
  if (message?.state !== "inbox")
    failField("as", "It has no question to answer.", "File it as a task, a case or a note.");
  const isNoneOfThem = !person && !caseId;
  if (isNoneOfThem && !question?.choices.some((choice) => choice.caseId))
    failField("person", "Say who is meant, or which case.");
  const all = withFullVisibility(batch);
  const entities = listKnownEntities(all);
  const meant = person ? findNote(batch, person) : undefined;
  if (meant && !entities.some(({ path }) => path === person))
    entities.push(entityFromNote(meant.path, meant.properties));

  // An item can ask first for the person and then for the case, so reuse an earlier answer about the person.
  const earlier = correctionRows
    .allBy(batch.db, "messageId", message.id)
    .find(({ field }) => field === "person")?.became;
  const told = {
    person: person ?? earlier,
    caseId: isNoneOfThem ? null : caseId && findCase(batch, caseId).id,
  };
  const item = messageToIntakeItem(batch, message);
  if (batch.settings.model && (person ?? told.caseId)) {
    // The model reads the answer from the corrections.
    if (person) recordIntakeCorrection(batch, message, "person", null, person);
    if (told.caseId) recordIntakeCorrection(batch, message, "case", null, told.caseId);
    if (queueForModel(batch, message, item, entities, { isAsked: true })) {
      addBatchStep(batch, "Gave your answer to the model", undefined);
      return;
    }
  }
  const own = planWithBuiltInPlanner(all, item, entities, told);
  // If the question was what should happen, naming a person or a case settles it, and it is not asked again.
  const planned = question?.choices.length
    ? own
    : { ...own, steps: own.steps?.filter(({ kind }) => kind !== "ask") };
  // If part of the item was filed when the question was asked, its to-dos exist already.
  const plan =
    message.taskIds.length > 0
      ? { ...planned, tasks: [], case: told.caseId ? planned.case : undefined }
      : planned;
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
    if (before && hasBeenFiled(before)) changeMessage(batch, before, { state: "applied" });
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
  // What is left of a message belongs with the part of it that has been filed.
  const home = getCaseIfVisible(batch, before?.caseId ?? null);
  const usual = home && !ENDED_LANES.includes(home.lane) ? home : undefined;
  const parent = as !== "task" ? undefined : asked.caseId ? findCase(batch, asked.caseId) : usual;
  const people = before ? findPeopleToLink(asIntake, before) : [];
  const entityNotes = [...(before?.entityNotes ?? []), ...people.map(({ path }) => path)];
  const { dueOn = item.dueOn ?? (before?.taskIds.length === 0 ? findMessageDeadline(batch, before) : null) } =
    asked;
  const made = {
    ...pick(item, ["summary", "tags", "projectKey", "sensitivity"]),
    title,
    domain: requireDomain(batch, parent?.domain ?? asked.domain ?? item.domain),
    noteRefs: distinct([
      ...item.noteRefs,
      ...entityNotes.map((path) => ({ path })),
      ...(source === null ? [] : [{ path: source }]),
    ]),
  };
  const sourceRefs = [formatInboxRef(item), ...item.sourceRefs];
  const task = as === "task" ? addTask(batch, { ...made, sourceRefs, dueOn, caseId: parent?.id }) : undefined;
  const opened =
    as === "case"
      ? insertCase(batch, { ...made, sourceRefs, dueOn, noteRefs: withTopicNote(batch, made) })
      : undefined;
  for (const path of opened ? listTopicPathsOfCase(batch, opened) : [])
    queueBatchNoteEdit(batch, path, { action: "entry", lines: [] });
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
    caseId: card?.id ?? before.caseId,
    openedCaseId: opened?.id ?? before.openedCaseId,
    taskIds: [...before.taskIds, ...(task ? [task.id] : [])],
    sourceNote: source,
    entityNotes,
  });
  if (card) linkMessageToCase(batch, message, card);
  queueSourceNote(asIntake, before, message, card);
  for (const person of people) queuePersonLogEntry(asIntake, message, person, card);
}

/** A message that only asked a question has linked nobody yet. These are the people of whom the rules are sure. */
function findPeopleToLink(ctx: ReadContext, message: Message): Entity[] {
  if (hasBeenFiled(message) || message.item.problem) return [];
  const item = messageToIntakeItem(ctx, message);
  const known = createPlannerContext(ctx, item, listKnownEntities(ctx));
  return findPeopleInItem(item, known, isBulkMail(item)).known.map(({ entity }) => entity);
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
