import { and, eq, sql } from "drizzle-orm";
import { events, participants } from "@/db/schema";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { parseMailAddresses } from "@/lib/domain/intake/planner/addresses";
import {
  findUniqueEntity,
  getEntityIndex,
  normaliseEntityName,
} from "@/lib/domain/intake/planner/entity-index";
import type { IntakeStep } from "@/lib/domain/intake/steps";
import type { StepFacts } from "@/lib/domain/intake/trust/limits";
import type { Note } from "@/lib/domain/notes/note";
import { isProjectNote } from "@/lib/domain/notes/project-note";
import { findNoteSection, isLineInSection } from "@/lib/domain/notes/sections";
import { keysOf } from "@/lib/domain/values";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { wasFieldSetByPerson } from "../history/manual-changes";
import type { Message } from "../intake/messages";
import type { Sender } from "../intake/speakers";
import { batchRows, messageRows } from "../tables";
import { readTargets, type Targets } from "./targets";

export function lookUpStepFacts(
  ctx: ReadContext,
  step: IntakeStep,
  sender: Sender,
  entities: Entity[],
): StepFacts {
  const targets = readTargets(ctx, step);
  const { task, appointment } = targets;
  const origin = task
    ? findMessageThatMade(ctx, task)
    : messageRows.find(ctx.db, appointment?.messageId ?? null);
  const isIn = (headers: (string | undefined)[]) =>
    headers.some((header) =>
      parseMailAddresses(header ?? "").some(({ email = "" }) => sender.emails.includes(email)),
    );

  const person =
    step.kind === "record_fact" && step.person
      ? findUniqueEntity(entities, { name: step.person })
      : undefined;
  const path = targets.note?.path ?? person?.path;
  return {
    isSetByHand: changesWhatWasSetByHand(ctx, step, targets),
    cameFromSpeaker: isIn([origin?.item.from]),
    endsWaitOnSpeaker:
      step.kind === "end_wait" &&
      task !== undefined &&
      isWaitingOn(task, sender, entities, isIn([origin?.item.from, ...(origin?.item.to ?? [])])) &&
      // A to-do that was only held up by the sender is still the owner's to tick off.
      (!step.done || task.wait?.on === task.title),
    hasNote: path !== undefined,
    isSpeakersNote: sender.notes.some(
      (own) =>
        own.path === path || (targets.note !== undefined && isProjectThatLinks(ctx, targets.note, own)),
    ),
  };
}

function findMessageThatMade({ db }: ReadContext, task: Task): Message | undefined {
  const created = db
    .select()
    .from(events)
    .where(eq(events.stream, task.id))
    .orderBy(events.sequence)
    .limit(1)
    .get();
  return messageRows.find(db, batchRows.find(db, created?.correlationId ?? null)?.messageId ?? null);
}

/** Somebody without a note is recognised by their name only if the wait came from mail with their address. */
function isWaitingOn(
  { wait, noteRefs }: Task,
  sender: Sender,
  entities: Entity[],
  isCorrespondent: boolean,
): boolean {
  if (!wait?.who) return false;
  if (sender.emails.includes(wait.who.toLowerCase())) return true;
  const who = normaliseEntityName(wait.who);
  const { byName, byFirstName } = getEntityIndex(entities);
  const named = byName.get(who) ?? byFirstName.get(who) ?? [];
  const meant =
    named.length > 1 ? named.filter(({ path }) => noteRefs.some((ref) => ref.path === path)) : named;
  if (named.length > 0) return meant.length === 1 && sender.notes.some(({ path }) => path === meant[0]?.path);
  return isCorrespondent && `${normaliseEntityName(sender.name)} `.startsWith(`${who} `);
}

/** Links in the Log do not count, because anybody's mail can add a line there. */
function isProjectThatLinks({ vault, settings }: ReadContext, note: Note, person: Entity): boolean {
  if (!vault || !isProjectNote(note, () => vault.folders(settings.vaultFolders))) return false;
  const log = findNoteSection(note.headings, "Log");
  return note.links.some(
    ({ target, line }) => !isLineInSection(log, line) && vault.resolve(target, note.path) === person.path,
  );
}

/** The field of a card that each field of a step changes. */
const CARD_FIELDS: Partial<Record<string, string>> = {
  title: "title",
  dueOn: "dueOn",
  noDay: "dueOn",
  dueAt: "dueAt",
  repeat: "repeat",
  priority: "priority",
  lane: "lane",
  domain: "domain",
};

function changesWhatWasSetByHand(
  ctx: ReadContext,
  step: IntakeStep,
  { task, appointment, namedCase }: Targets,
) {
  if (appointment) return wasAppointmentEditedByPerson(ctx, appointment.id);
  const fields = keysOf(step).flatMap((field) => CARD_FIELDS[field] ?? []);
  if (step.kind === "change_case")
    return namedCase !== undefined && fields.some((field) => wasFieldSetByPerson(ctx, namedCase, field));
  if (!task) return false;
  const isByHand = (field: string) => wasFieldSetByPerson(ctx, task, field);
  if (step.kind === "change_todo")
    return [...fields, ...(step.case ? ["caseId"] : []), ...(task.wait && step.dueOn ? ["wait"] : [])].some(
      isByHand,
    );
  // What a person has reopened stays open. A wait that they set was meant to end, but not to be ticked off for them.
  if (step.kind !== "end_wait") return isByHand("completedOn");
  return (step.done ?? task.wait?.on === task.title) && isByHand("status");
}

function wasAppointmentEditedByPerson({ db }: ReadContext, id: string): boolean {
  const isEdit = and(
    eq(events.stream, AGENDA_STREAM),
    eq(events.type, "appointment.edited"),
    eq(sql`${events.payload} ->> '$.data.appointmentId'`, id),
    eq(participants.id, events.actorId),
    eq(participants.kind, "person"),
  );
  return db.select({ at: events.at }).from(events).crossJoin(participants).where(isEdit).get() !== undefined;
}
