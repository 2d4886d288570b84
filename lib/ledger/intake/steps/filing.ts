import { dayInTimeZone } from "@/lib/domain/agenda/time";
import type { Said } from "@/lib/domain/dates/reading";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import type { IntakeItem } from "@/lib/domain/intake/item";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { titleKey } from "@/lib/domain/intake/step-targets";
import type { IntakeStep, StepKind, StepOf } from "@/lib/domain/intake/steps";
import { isAtLeastOnScale, maxOnScale } from "@/lib/domain/values";
import { DEFAULT_CARD_FIELDS } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { findCase } from "../../cards/find";
import type { ReadContext } from "../../context";
import { addBatchStep, type BatchContext } from "../batch";
import type { Message } from "../messages";
import { domainOfStep, peopleOfStep } from "./people";

/** One item on its way to the board: what its steps share, and what they have done so far. */
export interface Filing {
  batch: BatchContext;
  item: IntakeItem;
  plan: IntakePlan;
  /** The message, with the domain, sensitivity and source note that it is getting. */
  message: Message;
  entities: Entity[];
  /** The people whom the plan names outside its steps. */
  planned: Entity[];
  /** The ids of the cases that the item has opened, by `titleKey`. */
  opened: Map<string, string>;
  /** The cases that the item has touched, each with the paths of the notes that it is to link to. */
  touched: Map<string, string[]>;
  taskIds: string[];
}

export type StepHandlers<Kinds extends StepKind> = {
  [K in Kinds]: {
    /** Throws a refusal if the step cannot be taken. Whatever it names is known to exist by now. */
    check?(ctx: ReadContext, step: StepOf<K>, item: IntakeItem): void;
    apply(filing: Filing, step: StepOf<K>): void;
  };
};

export function whenSaid({ settings: { timeZone } }: ReadContext, { occurredAt }: IntakeItem): Said {
  return { today: dayInTimeZone(timeZone, occurredAt), timeZone };
}

export function findStepCase({ batch, opened }: Filing, name: string): Case {
  return findCase(batch, opened.get(titleKey(name)) ?? name);
}

/** Notes that the message is to show on a case, and that the case is to link to the step's people. */
export function touchCase(filing: Filing, caseId: string | null | undefined, step: IntakeStep): void {
  if (!caseId) return;
  const paths = peopleOfStep(filing, step).map(({ path }) => path);
  filing.touched.set(caseId, [...(filing.touched.get(caseId) ?? []), ...paths]);
}

/** The fields that tie a new card to the item, and to the people whom its step concerns. */
export function fieldsFromItem(filing: Filing, step: IntakeStep, parent?: Case) {
  const { item, message, plan } = filing;
  const people = peopleOfStep(filing, step);
  return {
    domain: parent?.domain ?? domainOfStep(filing.batch, step, plan, people) ?? message.domain,
    sensitivity: message.sensitivity,
    noteRefs: [...people.map(({ path }) => path), message.sourceNote].flatMap((path) =>
      path ? { path } : [],
    ),
    sourceRefs: [`${item.channel}: ${item.externalId}`],
  };
}

export function priorityOfStep({ plan }: Filing, { priority }: Pick<StepOf<"add_todo">, "priority">) {
  return priority ?? plan.priority ?? DEFAULT_CARD_FIELDS.priority;
}

/** Whether a card may show that the message exists. Only a restricted message must be kept from a plainer card. */
export function mayShowMessage(card: { sensitivity: Sensitivity }, message: Message): boolean {
  const level = maxOnScale(SENSITIVITIES, card.sensitivity, "private");
  return isAtLeastOnScale(SENSITIVITIES, level, message.sensitivity);
}

/** Records a line of what a step changed. Its quote stays out of the card's own history, which more people can read. */
export function recordStep({ batch }: Filing, step: IntakeStep, did: string, ref?: string): void {
  addBatchStep(batch, did, step.reason, { ref, quote: step.quote });
}
