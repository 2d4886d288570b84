import type { Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { decideItemSensitivity, type ResolvedIntakePlan } from "@/lib/domain/intake/resolved-plan";
import { evaluateIntakeRules } from "@/lib/domain/intake/rule";
import type { ReadContext } from "../context";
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
