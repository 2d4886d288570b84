import { isInBrowser } from "@/lib/domain/authority/actor";
import { fail, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import type { Item } from "@/lib/domain/routing/item";
import { maskPlan, type Plan } from "@/lib/domain/routing/plan";
import { ENDED_LANES } from "@/lib/domain/work/case";
import type { Command, Writing } from "../context";
import { record } from "../history/record";
import { did, inBatch } from "./batch";
import { noteEdits } from "./corrections";
import { caseOfThread, entitiesKnown, refreshPeople } from "./knowledge";
import { changeMessage, findMessage, itemOf, viewMessageRow } from "./messages";
import { carryOut } from "./route";

export const decideProposal: Command<"decideProposal", void> = {
  inspect: refreshPeople,
  run(tx, { id, decision, plan: edited }) {
    const message = findMessage(tx, id);
    if (!isInBrowser(tx.actor))
      fail(
        refuse(
          "human_required",
          "Only a person in the browser can decide a proposal.",
          "Leave it in the queue.",
        ),
      );
    if (!message.plan)
      fail(
        refuse(
          "illegal_transition",
          "That proposal has been decided already.",
          "Activity shows what came of it.",
        ),
      );
    if (decision === "decline") {
      record(tx, INTAKE_STREAM, "proposal.declined", { data: { messageId: id } });
      return viewMessageRow(
        inBatch(tx, { title: message.title, message }, (batch) => {
          did(batch, "Declined its proposal", undefined);
          return changeMessage(batch, message, { state: "declined", plan: null });
        }),
      );
    }

    const item = itemOf(tx, message);
    const entities = entitiesKnown(tx);
    const plan = edited ? maskPlan(edited) : joiningItsThread(tx, item, message.plan);
    const applied = carryOut(tx, message, item, plan, entities);
    noteEdits(tx, applied, message.plan, plan);
    return viewMessageRow(applied);
  },
  awaitsOutbox: true,
};

/** Two proposals from one thread each plan a case, since neither existed when they were made. */
function joiningItsThread(tx: Writing, item: Item, plan: Plan): Plan {
  const card = plan.case && plan.case.id === undefined ? caseOfThread(tx, item) : undefined;
  if (!card || ENDED_LANES.includes(card.lane)) return plan;
  return {
    ...plan,
    domain: card.domain,
    priority: undefined,
    case: { id: card.id, reason: "Its thread has a case by now" },
  };
}
