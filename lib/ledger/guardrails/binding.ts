import type { Db } from "@/db/queries";
import { bindings } from "@/db/schema";
import { type BindingView, bindingView } from "@/lib/contracts/views/binding";
import { unwrapOrThrow } from "@/lib/domain/decision";
import {
  type IssueBinding,
  type BindingFieldValues,
  checkDocketOwnsFields,
  differingBindingFields,
} from "@/lib/domain/guardrails/binding";
import { pickChangedFields, pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { DONE_STATUSES, isOpenStatus, type Task } from "@/lib/domain/work/task";
import type { ReadContext } from "../context";
import { bindingRows } from "../tables";
import { pickViewFields } from "../views";

export function getCardBindingView({ db }: ReadContext, card: Card): BindingView | null {
  const binding = bindingRows.find(db, card.id);
  return binding ? viewBinding(card, binding) : null;
}

export function viewBinding(card: Card, binding: IssueBinding) {
  return pickViewFields(bindingView, {
    ...binding,
    differs: differingBindingFields(getBindingFieldValues(card), binding.counterpart),
  });
}

export function getBindingFieldValues(
  card: Card & Partial<Pick<Task, "status"> & Pick<Case, "lane">>,
): BindingFieldValues {
  const { title, priority, dueOn, status, lane } = card;
  const done = status
    ? !isOpenStatus(status) || DONE_STATUSES.includes(status)
    : ENDED_LANES.some((ended) => ended === lane);
  return { title, priority, dueOn, done };
}

export function checkBoundFieldsEditable(
  { db }: ReadContext,
  card: Card,
  edit: Partial<Pick<Card, "title" | "priority" | "dueOn">>,
) {
  const binding = bindingRows.find(db, card.id);
  if (binding)
    unwrapOrThrow(
      checkDocketOwnsFields(binding, pickChangedFields(card, pick(edit, ["title", "priority", "dueOn"]))),
    );
}

export function listSourcesWithBindings(db: Db): string[] {
  const rows = db.selectDistinct({ source: bindings.source }).from(bindings).all();
  return rows.map(({ source }) => source);
}
