import { isPersonInBrowser } from "@/lib/domain/auth/actor";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { maskSecretsInPlan, type IntakePlan } from "@/lib/domain/intake/plan";
import type { Instant } from "@/lib/domain/agenda/time";
import { redirectSteps } from "@/lib/domain/intake/step-targets";
import { ENDED_LANES } from "@/lib/domain/work/case";
import type { CommandHandler, WriteContext } from "../context";
import { failField } from "../fail";
import { recordEvent } from "../history/record";
import { decideSuggestion, findMessageOfSuggestion } from "../suggestions/decide";
import { suggestionRows } from "../tables";
import { addBatchStep, runInBatch } from "./batch";
import { recordProposalCorrections } from "./corrections";
import { findCaseOfThread, listKnownEntities, reindexPeopleFolder } from "./planner-context";
import { changeMessage, findMessage, messageToIntakeItem, viewMessageRow } from "./messages";
import { executePlanInNewBatch } from "./file-message";

export const decideProposal: CommandHandler<"decideProposal", void> = {
  inspect: reindexPeopleFolder,
  run(tx, { id, decision, plan: edited }) {
    const suggestion = suggestionRows.find(tx.db, id);
    const message = suggestion ? findMessageOfSuggestion(tx, suggestion) : findMessage(tx, id);
    if (!isPersonInBrowser(tx.actor))
      throwRefusal(
        refuse(
          "human_required",
          "Only a person in the browser can decide a proposal.",
          "Leave it in the queue.",
        ),
      );
    if (suggestion && edited) failField("plan", "A suggestion is accepted as it is.", 'Leave "plan" out.');
    if (suggestion) return decideSuggestion(tx, id, decision === "approve" ? "accepted" : "dismissed");
    if (!message.plan)
      throwRefusal(
        refuse(
          "illegal_transition",
          "That proposal has been decided already.",
          "Activity shows what came of it.",
        ),
      );
    if (decision === "decline") {
      recordEvent(tx, INTAKE_STREAM, "proposal.declined", { data: { messageId: id } });
      return viewMessageRow(
        tx,
        runInBatch(tx, { title: message.title, message }, (batch) => {
          addBatchStep(batch, "Declined its proposal", undefined);
          return changeMessage(batch, message, { state: "declined", plan: null });
        }),
      );
    }

    const item = messageToIntakeItem(tx, message);
    const entities = listKnownEntities(tx);
    const plan = edited
      ? maskSecretsInPlan(edited)
      : preferExistingThreadCase(tx, item, message.plan, message.createdAt);
    const applied = executePlanInNewBatch(tx, message, item, plan, entities);
    recordProposalCorrections(tx, applied, message.plan, plan);
    return viewMessageRow(tx, applied);
  },
  awaitsOutbox: true,
};

/**
 * Makes a plan join its thread's case instead of opening a new one. Two proposals from one thread each plan a new
 * case, because no case existed when they were made.
 */
function preferExistingThreadCase(
  tx: WriteContext,
  item: IntakeItem,
  plan: IntakePlan,
  plannedAt: Instant,
): IntakePlan {
  const card = findCaseOfThread(tx, item);
  if (!card || ENDED_LANES.includes(card.lane)) return plan;
  if (!plan.case) return card.createdAt >= plannedAt ? joinInsteadOfOpening(plan, card.id) : plan;
  if (plan.case.id !== undefined) return plan;
  return {
    ...plan,
    domain: card.domain,
    priority: undefined,
    steps: plan.steps && redirectSteps(plan.steps, plan.case.title ?? "", card.id),
    case: { id: card.id, reason: "Its thread has a case by now" },
  };
}

/** A plan that opens several cases is left alone, since any of them could be the thread's. */
function joinInsteadOfOpening(plan: IntakePlan, caseId: string): IntakePlan {
  const { steps = [] } = plan;
  const [opening, another] = steps.filter((step) => step.kind === "open_case");
  if (!opening || another) return plan;
  const joining = {
    kind: "change_case",
    case: caseId,
    quote: opening.quote,
    people: opening.people,
  } as const;
  return {
    ...plan,
    steps: redirectSteps(
      steps.map((step) => (step === opening ? joining : step)),
      opening.title,
      caseId,
    ),
  };
}
