import type { Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { decideItemSensitivity, type ResolvedIntakePlan } from "@/lib/domain/intake/resolved-plan";
import { evaluateIntakeRules } from "@/lib/domain/intake/rule";
import type { ReadContext } from "../context";
import type { Message } from "./messages";
import { isAboutRestricted, isRestricted } from "./model/restricted";
import { findSubject } from "./model/subject";
import {
  getEntitySensitivity,
  listActiveIntakeRules,
  threadSensitivities,
  toRuleMatchInput,
} from "./planner-context";

type PlanSurroundings = Pick<ResolvedIntakePlan, "plan" | "joined" | "people"> &
  Partial<Pick<ResolvedIntakePlan, "touches">>;

export function resolveItemSensitivity(
  ctx: ReadContext,
  item: IntakeItem,
  { plan, joined, people, touches = [] }: PlanSurroundings,
): Sensitivity {
  const paths = people.flatMap(({ known }) => known?.path ?? []);
  const rules = listActiveIntakeRules(ctx).filter(({ then }) => then.sensitivity);
  const ruled =
    rules.length > 0
      ? evaluateIntakeRules(rules, toRuleMatchInput(item, paths)).sensitivity?.value
      : undefined;
  const ofPeople = people.flatMap(({ known }) => (known ? getEntitySensitivity(ctx, known) : []));
  const around = [...ofPeople, ...threadSensitivities(ctx, item)];
  return decideItemSensitivity({ plan, joined, touches }, { ruled, around });
}

/**
 * Raises the level to `restricted` for an item that is kept from the model because it may concern something restricted.
 * Whatever is made from the item takes that level, so none of it is sent later. `ctx` must see everything.
 */
export function restrictIfWithheld(
  ctx: ReadContext,
  message: Message,
  item: IntakeItem,
  entities: Entity[],
  level: Sensitivity,
): Sensitivity {
  if (!ctx.settings.model || isRestricted(level)) return level;
  return isAboutRestricted(ctx, findSubject(ctx, message, item, entities)) ? "restricted" : level;
}
