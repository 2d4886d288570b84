import type { Db } from "@/db/rows";
import { bindings } from "@/db/schema";
import { type BindingView, bindingView } from "@/lib/contracts/views/binding";
import { must } from "@/lib/domain/decision";
import {
  type Binding,
  type BoundValues,
  checkOwnsFields,
  differences,
} from "@/lib/domain/guardrails/binding";
import { changesTo, pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { DONE_STATUSES, isOpen, type Task } from "@/lib/domain/work/task";
import type { Reading } from "../context";
import { bindingRows } from "../tables";
import { project } from "../views";

export function bindingOf({ db }: Reading, card: Card): BindingView | null {
  const binding = bindingRows.findBy(db, "id", card.id);
  return binding ? viewBinding(card, binding) : null;
}

export function viewBinding(card: Card, binding: Binding): BindingView {
  return project(bindingView, { ...binding, differs: differences(boundValuesOf(card), binding.counterpart) });
}

export function boundValuesOf(card: Card & Partial<Pick<Task, "status"> & Pick<Case, "lane">>): BoundValues {
  const { title, priority, dueOn, status, lane } = card;
  return {
    title,
    priority,
    dueOn,
    done: status
      ? !isOpen(status) || DONE_STATUSES.includes(status)
      : ENDED_LANES.some((ended) => ended === lane),
  };
}

export function checkBinding(
  { db }: Reading,
  card: Card,
  edit: Partial<Pick<Card, "title" | "priority" | "dueOn">>,
): void {
  const binding = bindingRows.findBy(db, "id", card.id);
  if (binding) must(checkOwnsFields(binding, changesTo(card, pick(edit, ["title", "priority", "dueOn"]))));
}

export function boundSources(db: Db): string[] {
  return db
    .selectDistinct({ source: bindings.source })
    .from(bindings)
    .all()
    .map(({ source }) => source);
}
