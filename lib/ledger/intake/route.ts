import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import type { Item } from "@/lib/domain/routing/item";
import type { Entity, Knowledge } from "@/lib/domain/routing/knowledge";
import { type Plan } from "@/lib/domain/routing/plan";
import { planItem } from "@/lib/domain/routing/planner/plan-item";
import { greatest } from "@/lib/domain/values";
import { findCase } from "../cards/find";
import type { Reading, Writing } from "../context";
import { changeInboxItem, inboxRef, putInInbox } from "../inbox/items";
import { inboxRows } from "../tables";
import { applyPlan, sensitivityOf } from "./apply";
import { asRouter, type Batch, did, inBatch } from "./batch";
import { knowledgeOf } from "./knowledge";
import { changeMessage, type Message } from "./messages";
import { sourcePathFor, writeSource } from "./notes";
import { withoutReversals } from "./reversals";
import { checkPlan } from "./validate";

export function builtInPlan(ctx: Reading, item: Item, entities: Entity[], told?: Knowledge["told"]): Plan {
  return withoutReversals(ctx, item, planItem(item, { ...knowledgeOf(ctx, item, entities), told }), entities);
}

/** Files the message, or with auto-sync off proposes to. */
export function route(
  tx: Writing,
  message: Message,
  item: Item,
  entities: Entity[],
  {
    plan = builtInPlan(tx, item, entities),
    isAsked = item.channel === "capture",
  }: { plan?: Plan; isAsked?: boolean } = {},
): Message {
  // A person who types or asks for something by hand has already said yes.
  const isAgreed = tx.settings.autoSync || (isAsked && tx.actor.kind === "person");
  if (isAgreed || plan.question) return carryOut(tx, message, item, plan, entities);

  const checked = checkPlan(tx, item, plan, entities);
  const waiting = inboxRows.findBy(tx.db, "messageId", message.id);
  if (waiting) changeInboxItem(tx, waiting, { stage: "filed" });
  const sensitivity = sensitivityOf(tx, item, checked);
  return changeMessage(tx, message, { state: "proposed", plan, domain: checked.domain, sensitivity });
}

export function carryOut(tx: Writing, message: Message, item: Item, plan: Plan, entities: Entity[]): Message {
  return inBatch(tx, { title: message.title, message }, (batch) =>
    followPlan(batch, message, item, plan, entities),
  );
}

export function followPlan(
  batch: Batch,
  before: Message,
  item: Item,
  plan: Plan,
  entities: Entity[],
): Message {
  const { question } = plan;
  if (!question) return applyPlan(batch, before, item, checkPlan(batch, item, plan, entities), entities);

  // It is as sensitive as anybody whom it may be about.
  const paths = [...plan.entities.map(({ path }) => path), ...question.choices.map(({ person }) => person)];
  const people = entities
    .filter(({ path }) => paths.includes(path))
    .map((known) => ({ name: known.name, known }));
  const ofCases = question.choices.map(({ caseId }) =>
    caseId ? findCase(batch, caseId).sensitivity : "normal",
  );
  const router = asRouter(batch);
  const message = changeMessage(batch, before, {
    state: "inbox",
    plan: null,
    domain: batch.settings.domains.find((domain) => domain === plan.domain) ?? before.domain,
    sensitivity: greatest(
      SENSITIVITIES,
      sensitivityOf(router, item, { plan, joined: undefined, people }),
      ...ofCases,
    ),
    sourceNote: batch.settings.autoSync && !item.problem ? sourcePathFor(router, before) : before.sourceNote,
  });
  writeSource(router, before, message);
  const kept = putInInbox(router, message, { stage: "unfiled", title: message.title, question });
  did(batch, "Left it in the inbox", question.text, { ref: inboxRef(kept) });
  return message;
}
