import { LIMITS } from "@/lib/contracts/limits";
import { dayIn, earliest } from "@/lib/domain/agenda/time";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { IN_NOTES, maySeeAt } from "@/lib/domain/authority/sight";
import { type Checked, sensitivityOfItem } from "@/lib/domain/routing/checked-plan";
import type { Item } from "@/lib/domain/routing/item";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Plan } from "@/lib/domain/routing/plan";
import { readAddresses } from "@/lib/domain/routing/planner/addresses";
import { findEntity } from "@/lib/domain/routing/planner/directory";
import { rulingOn } from "@/lib/domain/routing/rule";
import { clip } from "@/lib/domain/text";
import { atLeast, distinct, greatest } from "@/lib/domain/values";
import { BLANK_CARD, caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { enter, isOpen, isParked } from "@/lib/domain/work/task";
import { keepAppointment } from "../appointments/keep";
import { changeCase, changeTask } from "../cards/change";
import { openCase } from "../cases/create-case";
import { positionAtTop } from "../cases/position";
import { passDownToTasks } from "../cases/tasks-of-case";
import type { Reading, Writing } from "../context";
import { changeInboxItem, inboxRef, putInInbox } from "../inbox/items";
import { inboxRows, taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { endOccurrence } from "../tasks/occurrences";
import { queueWrite, stageWrite } from "../vault/note-writes";
import { asRouter, type Batch, did } from "./batch";
import { activeRules, cuesOf } from "./knowledge";
import { changeMessage, type Message } from "./messages";
import { logFor, makeEntity, sourcePathFor, writeSource } from "./notes";

/** A long thread would otherwise bury the notes that the owner linked. Each message still has its own. */
const MOST_LINKS = 30;

/** Carries out a checked plan, as part of the caller's batch. */
export function applyPlan(
  asker: Batch,
  before: Message,
  item: Item,
  checked: Checked,
  entities: Entity[],
): Message {
  const batch = asRouter(asker);
  const { plan, joined, domain } = checked;
  const sensitivity = sensitivityOf(batch, item, checked);
  const people = peopleOf(batch, checked, sensitivity, entities);
  const sourceNote = sourcePathFor(batch, before);
  const noteRefs = [...people, ...(sourceNote === null ? [] : [sourceNote])].map((path) => ({ path }));
  const made = { domain, sensitivity, noteRefs, sourceRefs: [`${item.channel}: ${item.externalId}`] };

  let card = joined ? updateJoined(batch, joined, checked) : undefined;
  if (plan.case?.title && !joined) {
    const { title, summary = "", lane, reason } = plan.case;
    card = openCase(batch, { ...made, title, summary, lane, priority: plan.priority ?? BLANK_CARD.priority });
    did(batch, `Opened the case “${title}”`, reason, { ref: caseRef(card) });
  }
  const tasks = plan.tasks.map(({ reason, ...wanted }) => {
    const task = addTask(batch, {
      ...made,
      priority: plan.priority ?? BLANK_CARD.priority,
      ...wanted,
      caseId: card?.id,
      owedTo: askerOf(batch, item),
    });
    did(
      batch,
      `Added the ${task.status === "draft" ? "draft" : "to-do"} “${task.title}”${task.dueOn ? `, due ${task.dueOn}` : ""}`,
      reason,
      { ref: taskRef(task) },
    );
    return task.id;
  });
  moveTodos(batch, checked, item);

  const message = changeMessage(batch, before, {
    state: "applied",
    plan: null,
    domain,
    sensitivity,
    caseId: card?.id ?? null,
    openedCaseId: joined ? null : (card?.id ?? null),
    taskIds: [...tasks, ...keepAppointment(batch, { ...before, domain, sensitivity }, item, card, made)],
    sourceNote,
    entityNotes: people,
  });
  if (card) card = linkToCase(batch, message, card);
  writeSource(
    batch,
    before,
    message,
    card?.noteRefs.some(({ path }) => path === sourceNote) ? card : undefined,
  );
  for (const path of people) logFor(batch, message, path, card);
  for (const { path, action, text, reason } of plan.notes) {
    const edit = action === "now" ? { action, text } : { action, text, on: batch.today };
    queueWrite(batch, { ...stageWrite(asker, path, edit), batchId: batch.correlationId });
    did(batch, action === "now" ? "Replaced a note's Now" : "Added to a note's Log", reason, { path });
  }
  settleInbox(batch, message, plan, card);
  if (plan.reasons.length > 0)
    did(
      batch,
      `Filed it under ${domain}`,
      plan.reasons.map((reason) => reason.replace(/(?<![.?!])$/, ".")).join(" "),
    );
  return message;
}

export function sensitivityOf(
  ctx: Reading,
  item: Item,
  { plan, joined, people }: Pick<Checked, "plan" | "joined" | "people">,
): Sensitivity {
  const paths = people.flatMap(({ known }) => known?.path ?? []);
  const rules = activeRules(ctx).filter(({ then }) => then.sensitivity);
  const ruled = rules.length > 0 ? rulingOn(rules, cuesOf(item, paths)).sensitivity?.value : undefined;
  const ofPeople = paths.map((path) => ctx.vault?.read(path)?.sensitivity ?? "normal");
  return sensitivityOfItem(item, { plan, joined }, { ruled, ofPeople });
}

/** Whoever wrote to ask for something is waiting for it. */
function askerOf({ settings }: Reading, { channel, from = "", bulk }: Item): string | null {
  const [sender] = channel === "mail" && !bulk ? readAddresses(from) : [];
  return sender && !settings.ownAddresses.includes(sender.email ?? "")
    ? clip(sender.name ?? sender.email ?? "", LIMITS.name) || null
    : null;
}

function peopleOf(batch: Batch, { people }: Checked, sensitivity: Sensitivity, entities: Entity[]): string[] {
  const paths = people.flatMap((wanted) => {
    // One plan can name the same newcomer twice.
    const known = wanted.known ?? findEntity(entities, wanted);
    const entity = known ?? makeEntity(batch, wanted, sensitivity);
    if (!entity) return [];
    if (!known && maySeeAt(IN_NOTES, entity.path, sensitivity)) entities.push(entity);
    did(batch, known ? `Linked ${entity.name}` : `Made a note for ${entity.name}`, wanted.reason, {
      path: entity.path,
    });
    return entity.path;
  });
  return distinct(paths);
}

function updateJoined(batch: Batch, joined: Case, { plan, domain }: Checked): Case {
  const { lane = joined.lane, reason } = plan.case ?? {};
  const ref = caseRef(joined);
  did(batch, `Added it to “${joined.title}”`, reason, { ref });

  let card = changeCase(
    batch,
    joined,
    { domain, priority: plan.priority ?? joined.priority },
    { type: "case.edited", reason },
  );
  if (card.domain !== joined.domain) {
    passDownToTasks(batch, card);
    did(batch, `Moved the case to ${domain}`, undefined, { ref });
  }
  if (card.priority !== joined.priority)
    did(batch, `Gave the case priority ${card.priority}`, undefined, { ref });
  if (lane !== card.lane) {
    card = changeCase(
      batch,
      card,
      { lane, position: positionAtTop(batch, card, lane) },
      { type: "case.moved", reason },
    );
    did(batch, `Moved the case from ${joined.lane} to ${lane}`, undefined, { ref });
  }
  return card;
}

function moveTodos(batch: Batch, { complete, release }: Checked, item: Item): void {
  const completedOn = earliest(dayIn(batch.settings.timeZone, item.occurredAt), batch.today);
  const moves = [
    ...release.map((todo) => ({ ...todo, from: isParked, patch: enter("ready"), words: "Brought back" })),
    ...complete.map((todo) => ({
      ...todo,
      from: isOpen,
      patch: { ...enter("closed"), completedOn },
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
    if (task.repeat && patch.status === "closed") endOccurrence(batch, task, completedOn, reason);
    else changeTask(batch, task, patch, { type: "task.moved", reason });
    did(batch, `${words} “${task.title}”`, reason, { ref: taskRef(task) });
  }
}

/** A case that more people can see than the message says nothing of it. */
export function linkToCase(tx: Writing, message: Message, card: Case): Case {
  if (!atLeast(SENSITIVITIES, greatest(SENSITIVITIES, card.sensitivity, "private"), message.sensitivity))
    return card;
  const added = [...message.entityNotes, message.sourceNote].flatMap((path) =>
    path === null || card.noteRefs.some((ref) => ref.path === path) ? [] : { path },
  );
  const noteRefs = [...card.noteRefs, ...added.slice(0, Math.max(0, MOST_LINKS - card.noteRefs.length))];
  const data = { messageId: message.id, title: message.title };
  return changeCase(
    tx,
    card,
    { noteRefs },
    { type: "message.linked", data, after: { messageId: message.id } },
  );
}

function settleInbox(batch: Batch, message: Message, { idea }: Plan, card: Case | undefined): void {
  const waiting = inboxRows.findBy(batch.db, "messageId", message.id);
  if (idea) {
    const kept = putInInbox(batch, message, { stage: "captured", title: idea, question: null });
    did(batch, `Kept the idea “${idea}”`, undefined, { ref: inboxRef(kept) });
  } else if (waiting)
    changeInboxItem(batch, waiting, {
      stage: "filed",
      caseId: card?.id ?? null,
      taskId: card ? null : (message.taskIds[0] ?? null),
    });
}
