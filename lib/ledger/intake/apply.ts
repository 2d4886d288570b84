import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { dayInTimeZone, earlierTime } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { CHANNELS } from "@/lib/domain/intake/channels";
import { type ResolvedIntakePlan, decideItemSensitivity } from "@/lib/domain/intake/resolved-plan";
import type { IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import { parseMailAddresses } from "@/lib/domain/intake/planner/addresses";
import { findUniqueEntity } from "@/lib/domain/intake/planner/entity-index";
import { evaluateIntakeRules } from "@/lib/domain/intake/rule";
import { truncateToBytes } from "@/lib/domain/text";
import { isAtLeastOnScale, maxOnScale } from "@/lib/domain/values";
import { DEFAULT_CARD_FIELDS, formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { enterStatusPatch, isOpenStatus, isWaitingOrBlocked } from "@/lib/domain/work/task";
import { saveCalendarAppointment } from "../appointments/from-calendar";
import { changeCase, changeTask } from "../cards/change";
import { insertCase } from "../cases/create-case";
import { positionAtTopOfLane } from "../cases/position";
import { propagateCaseDomainAndSensitivity } from "../cases/tasks-of-case";
import type { ReadContext, WriteContext } from "../context";
import { changeInboxItem, formatInboxRef, putMessageInInbox } from "../inbox/items";
import { inboxRows, taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { completeOrSkipOccurrence } from "../tasks/occurrences";
import { queueNoteWrite, checkAndStageNoteWrite } from "../vault/note-writes";
import { withIntakeActor, type BatchContext, addBatchStep } from "./batch";
import {
  listActiveIntakeRules,
  toRuleMatchInput,
  getEntitySensitivity,
  threadSensitivities,
} from "./planner-context";
import { changeMessage, type Message } from "./messages";
import { queuePersonLogEntry, queueEntityNote, chooseSourceNotePath, queueSourceNote } from "./notes";

/**
 * The most note links that intake lets a case reach, so that a long thread does not bury the owner's own links. Each
 * message still links to its own notes.
 */
const MAX_CASE_NOTE_LINKS = 30;

/**
 * Applies a validated intake plan within the caller's batch: creates the case, tasks and notes, and updates the
 * message.
 */
export function applyIntakePlan(
  asker: BatchContext,
  before: Message,
  item: IntakeItem,
  checked: ResolvedIntakePlan,
  entities: Entity[],
): Message {
  const batch = withIntakeActor(asker);
  const { plan, joined, domain } = checked;
  const sensitivity = resolveItemSensitivity(batch, item, checked);
  const concerned = linkOrCreatePeople(batch, checked, sensitivity, entities);
  const people = concerned.map(({ path }) => path);
  const sourceNote = chooseSourceNotePath(batch, { ...before, sensitivity });
  const noteRefs = [...people, ...(sourceNote === null ? [] : [sourceNote])].map((path) => ({ path }));
  const made = { domain, sensitivity, noteRefs, sourceRefs: [`${item.channel}: ${item.externalId}`] };

  let card = joined ? updateJoinedCase(batch, joined, checked) : undefined;
  if (plan.case?.title && !joined) {
    const { title, summary = "", lane, reason } = plan.case;
    card = insertCase(batch, {
      ...made,
      title,
      summary,
      lane,
      priority: plan.priority ?? DEFAULT_CARD_FIELDS.priority,
    });
    addBatchStep(batch, `Opened the case “${title}”`, reason, { ref: formatCaseRef(card) });
  }
  const tasks = plan.tasks.map(({ reason, ...wanted }) => {
    const task = addTask(batch, {
      ...made,
      priority: plan.priority ?? DEFAULT_CARD_FIELDS.priority,
      ...wanted,
      caseId: card?.id,
      owedTo: requesterName(batch, item),
    });
    addBatchStep(
      batch,
      `Added the ${task.status === "draft" ? "draft" : "to-do"} “${task.title}”${task.dueOn ? `, due ${task.dueOn}` : ""}`,
      reason,
      { ref: formatTaskRef(task) },
    );
    return task.id;
  });
  completeAndReleaseTodos(batch, checked, item);

  const message = changeMessage(batch, before, {
    state: "applied",
    plan: null,
    domain,
    sensitivity,
    caseId: card?.id ?? null,
    openedCaseId: joined ? null : (card?.id ?? null),
    taskIds: [
      ...tasks,
      ...saveCalendarAppointment(batch, { ...before, domain, sensitivity }, item, card, made),
    ],
    sourceNote,
    entityNotes: people,
  });
  if (card) card = linkMessageToCase(batch, message, card);
  queueSourceNote(
    batch,
    before,
    message,
    card?.noteRefs.some(({ path }) => path === sourceNote) ? card : undefined,
  );
  for (const person of concerned) queuePersonLogEntry(batch, message, person, card);
  for (const { path, action, text, reason } of plan.notes) {
    const edit = action === "now" ? { action, text } : { action, text, on: batch.today };
    queueNoteWrite(batch, { ...checkAndStageNoteWrite(asker, path, edit), batchId: batch.correlationId });
    addBatchStep(batch, action === "now" ? "Replaced a note's Now" : "Added to a note's Log", reason, {
      path,
    });
  }
  updateInboxAfterFiling(batch, message, plan, card);
  if (plan.reasons.length > 0)
    addBatchStep(
      batch,
      `Filed it under ${domain}`,
      plan.reasons.map((reason) => reason.replace(/(?<![.?!])$/, ".")).join(" "),
    );
  return message;
}

export function resolveItemSensitivity(
  ctx: ReadContext,
  item: IntakeItem,
  { plan, joined, people }: Pick<ResolvedIntakePlan, "plan" | "joined" | "people">,
): Sensitivity {
  const paths = people.flatMap(({ known }) => known?.path ?? []);
  const rules = listActiveIntakeRules(ctx).filter(({ then }) => then.sensitivity);
  const ruled =
    rules.length > 0
      ? evaluateIntakeRules(rules, toRuleMatchInput(item, paths)).sensitivity?.value
      : undefined;
  const ofPeople = people.flatMap(({ known }) => (known ? getEntitySensitivity(ctx, known) : []));
  const around = [...ofPeople, ...threadSensitivities(ctx, item)];
  return decideItemSensitivity({ plan, joined }, { ruled, around });
}

/**
 * Returns the sender of a personal mail, to whom its tasks are owed. Returns null for other items and the owner's own
 * mail.
 */
function requesterName({ settings }: ReadContext, { channel, from = "", bulk }: IntakeItem): string | null {
  const [sender] = CHANNELS[channel].author === "sender" && !bulk ? parseMailAddresses(from) : [];
  return sender && !settings.ownAddresses.includes(sender.email ?? "")
    ? truncateToBytes(sender.name ?? sender.email ?? "", INPUT_LIMITS.name) || null
    : null;
}

function linkOrCreatePeople(
  batch: BatchContext,
  { people }: ResolvedIntakePlan,
  sensitivity: Sensitivity,
  entities: Entity[],
): Entity[] {
  const found = people.flatMap((wanted) => {
    // Look the person up again, because one plan can name the same new person twice.
    const known = wanted.known ?? findUniqueEntity(entities, wanted);
    const entity = known ?? queueEntityNote(batch, wanted, sensitivity);
    if (!entity) return [];
    if (!known) entities.push(entity);
    addBatchStep(batch, known ? `Linked ${entity.name}` : `Made a note for ${entity.name}`, wanted.reason, {
      path: entity.path,
    });
    return entity;
  });
  return [...new Map(found.map((entity) => [entity.path, entity])).values()];
}

function updateJoinedCase(batch: BatchContext, joined: Case, { plan, domain }: ResolvedIntakePlan): Case {
  const { lane = joined.lane, reason } = plan.case ?? {};
  const ref = formatCaseRef(joined);
  addBatchStep(batch, `Added it to “${joined.title}”`, reason, { ref });

  let card = changeCase(
    batch,
    joined,
    { domain, priority: plan.priority ?? joined.priority },
    { type: "case.edited", reason },
  );
  if (card.domain !== joined.domain) {
    propagateCaseDomainAndSensitivity(batch, card);
    addBatchStep(batch, `Moved the case to ${domain}`, undefined, { ref });
  }
  if (card.priority !== joined.priority)
    addBatchStep(batch, `Gave the case priority ${card.priority}`, undefined, { ref });
  if (lane !== card.lane) {
    card = changeCase(
      batch,
      card,
      { lane, position: positionAtTopOfLane(batch, card, lane) },
      { type: "case.moved", reason },
    );
    addBatchStep(batch, `Moved the case from ${joined.lane} to ${lane}`, undefined, { ref });
  }
  return card;
}

function completeAndReleaseTodos(
  batch: BatchContext,
  { complete, release }: ResolvedIntakePlan,
  item: IntakeItem,
): void {
  const completedOn = earlierTime(dayInTimeZone(batch.settings.timeZone, item.occurredAt), batch.today);
  const moves = [
    ...release.map((todo) => ({
      ...todo,
      from: isWaitingOrBlocked,
      patch: enterStatusPatch("ready"),
      words: "Brought back",
    })),
    ...complete.map((todo) => ({
      ...todo,
      from: isOpenStatus,
      patch: { ...enterStatusPatch("closed"), completedOn },
      words: "Ticked off",
    })),
  ];
  for (const {
    task: { id },
    reason,
    from,
    patch,
    words,
  } of moves) {
    const task = taskRows.get(batch.db, id);
    if (!from(task.status)) continue;
    if (task.repeat && patch.status === "closed")
      completeOrSkipOccurrence(batch, task, { doneOn: completedOn }, reason);
    else changeTask(batch, task, patch, { type: "task.moved", reason });
    addBatchStep(batch, `${words} “${task.title}”`, reason, { ref: formatTaskRef(task) });
  }
}

/**
 * Links a message and its notes to a case. Does nothing if the message is restricted and more sensitive than the case,
 * so that the case does not reveal it.
 */
export function linkMessageToCase(tx: WriteContext, message: Message, card: Case): Case {
  if (
    !isAtLeastOnScale(
      SENSITIVITIES,
      maxOnScale(SENSITIVITIES, card.sensitivity, "private"),
      message.sensitivity,
    )
  )
    return card;
  const added = [...message.entityNotes, message.sourceNote].flatMap((path) =>
    path === null || card.noteRefs.some((ref) => ref.path === path) ? [] : { path },
  );
  const noteRefs = [
    ...card.noteRefs,
    ...added.slice(0, Math.max(0, MAX_CASE_NOTE_LINKS - card.noteRefs.length)),
  ];
  const data = { messageId: message.id, title: message.title };
  return changeCase(
    tx,
    card,
    { noteRefs },
    { type: "message.linked", data, after: { messageId: message.id } },
  );
}

function updateInboxAfterFiling(
  batch: BatchContext,
  message: Message,
  { idea }: IntakePlan,
  card: Case | undefined,
): void {
  const waiting = inboxRows.findBy(batch.db, "messageId", message.id);
  if (idea) {
    const kept = putMessageInInbox(batch, message, { stage: "captured", title: idea, question: null });
    addBatchStep(batch, `Kept the idea “${idea}”`, undefined, { ref: formatInboxRef(kept) });
  } else if (waiting)
    changeInboxItem(batch, waiting, {
      stage: "filed",
      caseId: card?.id ?? null,
      taskId: card ? null : (message.taskIds[0] ?? null),
    });
}
