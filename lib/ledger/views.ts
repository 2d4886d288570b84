import type * as z from "zod";
import type { CardName } from "@/lib/contracts/views/cards";
import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { pick } from "@/lib/domain/values";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { ReadContext } from "./context";
import { participantRows } from "./tables";

/** Copies only the fields that the view's schema declares, so that a new column never leaks into a response. */
export function pickViewFields<S extends z.ZodObject>(view: S, source: z.output<S>): z.output<S> {
  return pick(source, Object.keys(view.shape)) as z.output<S>;
}

export function getParticipantSummary({ db }: ReadContext, participantId: string): ParticipantSummary {
  const { id, name, kind } = participantRows.get(db, participantId);
  return { id, name, kind };
}

export function taskIdRefAndTitle(task: Pick<Task, "id" | "number" | "title">) {
  return { taskId: task.id, taskRef: formatTaskRef(task), title: task.title };
}

export function formatCardRef(card: Case | Task) {
  return "lane" in card ? formatCaseRef(card) : formatTaskRef(card);
}

export function viewCardName(card: Case | Task): CardName {
  return { id: card.id, ref: formatCardRef(card), title: card.title };
}
