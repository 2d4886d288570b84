import type { CardName } from "@/lib/contracts/views/cards";
import { maySee } from "@/lib/domain/authority/sight";
import { notFound } from "@/lib/domain/decision";
import { type Card, type CardKind, caseRef, parseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { caseRows, taskRows } from "../tables";

export function findTask(ctx: Reading, idOrRef: string): Task {
  return seen(ctx, taskRows.findBy(ctx.db, ...keyOf("task", idOrRef)), "task", idOrRef);
}

export function findCase(ctx: Reading, idOrRef: string): Case {
  return seen(ctx, caseRows.findBy(ctx.db, ...keyOf("case", idOrRef)), "case", idOrRef);
}

/** A claim, submission or handoff with its task. It is as hidden as the task is. */
export function withTask<T extends { taskId: string }>(
  ctx: Reading,
  found: T | undefined,
  kind: string,
  id: string,
): [T, Task] {
  const task = found && taskRows.get(ctx.db, found.taskId);
  return found && task && maySee(ctx.actor, task) ? [found, task] : notFound(kind, id);
}

function keyOf(kind: CardKind, idOrRef: string): ["id" | "number", string | number] {
  const ref = parseRef(idOrRef);
  return ref?.kind === kind ? ["number", ref.number] : ["id", idOrRef];
}

function seen<C extends Card>({ actor }: Reading, card: C | undefined, kind: CardKind, name: string): C {
  return card && maySee(actor, card) ? card : notFound(kind, name);
}

/** Of a case or a task, if it is there and the reader may see it. */
export function nameOfCard({ db, actor }: Reading, idOrRef: string): CardName | undefined {
  const card =
    caseRows.findBy(db, ...keyOf("case", idOrRef)) ?? taskRows.findBy(db, ...keyOf("task", idOrRef));
  return card && maySee(actor, card)
    ? { id: card.id, ref: ("lane" in card ? caseRef : taskRef)(card), title: card.title }
    : undefined;
}
