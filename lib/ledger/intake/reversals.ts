import type { Item } from "@/lib/domain/routing/item";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Plan } from "@/lib/domain/routing/plan";
import { type Checked, giveWay, type Reversal, reversalsIn } from "@/lib/domain/routing/checked-plan";
import { findCase, findTask } from "../cards/find";
import type { Reading } from "../context";
import { wasSetByHand } from "../history/by-hand";
import { caseOfThread } from "./knowledge";

export function reversalsOf(ctx: Reading, item: Item, checked: Omit<Checked, "domain">): Reversal[] {
  return reversalsIn(item, checked, {
    wasSetByHand: (card, field) => wasSetByHand(ctx, card, field),
    caseOfThread: () => caseOfThread(ctx, item),
  });
}

/** The built-in planner has nobody to be refused to, so it gives way instead. */
export function withoutReversals(ctx: Reading, item: Item, plan: Plan, entities: Entity[]): Plan {
  const joined = plan.case?.id === undefined ? undefined : findCase(ctx, plan.case.id);
  const people = plan.entities.map((wanted) => ({
    ...wanted,
    known: entities.find(({ path }) => path === wanted.path),
  }));
  const release = plan.release.map(({ id }) => ({ task: findTask(ctx, id) }));
  return reversalsOf(ctx, item, { plan, joined, people, complete: [], release }).reduce(
    (kept, reversal) => giveWay(kept, joined, reversal),
    plan,
  );
}
