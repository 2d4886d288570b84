import { digest } from "@/lib/auth/secrets";
import type { Parsed } from "@/lib/contracts/operations";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { isInBrowser } from "@/lib/domain/authority/actor";
import { maskSecrets } from "@/lib/domain/authority/secrets";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, must, refusalIn, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { cleanItem, keyOfItem, titleOf } from "@/lib/domain/routing/clean";
import type { Item } from "@/lib/domain/routing/item";
import type { Entity, Knowledge } from "@/lib/domain/routing/knowledge";
import { EMPTY_PLAN, type Plan } from "@/lib/domain/routing/plan";
import { planItem } from "@/lib/domain/routing/planner/plan-item";
import { usualSensitivity } from "@/lib/domain/routing/source-note";
import { greatest, pick } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { recurrenceProblem } from "@/lib/intake/recurrence";
import { findCase } from "../cards/find";
import type { Command, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { changeInboxItem, inboxRef, putInInbox } from "../inbox/items";
import { inboxRows, messageRows } from "../tables";
import { applyPlan, sensitivityOf } from "./apply";
import { asRouter, type Batch, did, inBatch } from "./batch";
import { noteEdits } from "./corrections";
import { caseOfThread, entitiesKnown, knowledgeOf, threadsOf } from "./knowledge";
import {
  changeMessage,
  earlierMessage,
  findMessage,
  itemOf,
  type Message,
  resultOf,
  viewMessageRow,
} from "./messages";
import { sourcePathFor, writeSource } from "./notes";
import { checkPlan, withoutReversals } from "./validate";

/** An item whose text is in the home folder already, under the id that its message will have. */
interface Staged {
  id: string;
  item: Item;
}

export const fileItem: Command<"fileItem", Staged[]> = {
  inspect: (ctx, { item }) => stageItems(ctx, [item]),
  run(tx, { plan }, [staged]) {
    if (!staged) throw new Error("The item was not staged.");
    return receive(tx, staged, entitiesKnown(tx), plan && masked(plan));
  },
  awaitsOutbox: true,
};

export const fileItems: Command<"fileItems", Staged[]> = {
  inspect: (ctx, { items }) => stageItems(ctx, items),
  run(tx, _, staged) {
    const entities = entitiesKnown(tx);
    return { items: staged.map((one) => receive(tx, one, entities)) };
  },
  hasSequel: ({ more }) => more,
  awaitsOutbox: true,
};

export const fileMessage: Command<"fileMessage", void> = {
  inspect: refreshPeople,
  run(tx, { id, plan }) {
    const message = findMessage(tx, id);
    if (message.state === "applied" || message.state === "proposed")
      fail(
        refuse(
          "illegal_transition",
          `That message is ${message.state} already.`,
          "Read it to see what came of it.",
        ),
      );
    return resultOf(tx, route(tx, message, itemOf(tx, message), entitiesKnown(tx), plan && masked(plan)));
  },
  awaitsOutbox: true,
};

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
    const plan = edited ? masked(edited) : joiningItsThread(tx, item, message.plan);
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

async function stageItems(ctx: Reading, offered: Parsed<"fileItems">["items"]): Promise<Staged[]> {
  const caughtUp = refreshPeople(ctx);
  const staged = offered.map((one) => {
    const cleaned = cleanItem(one, ctx.now, digest);
    const item = {
      ...cleaned,
      problem: cleaned.problem ?? (cleaned.event && recurrenceProblem(cleaned.event)),
    };
    return { id: newId("message", ctx.now), item };
  });
  const texts = staged.flatMap(({ id, item }) => (earlierMessage(ctx, item) ? [] : { id, text: item.text }));
  await Promise.all([caughtUp, ctx.host.texts.putNew(texts)]);
  return staged;
}

/** A person whose note was saved a moment ago must not get a second one. */
export async function refreshPeople({ vault, settings }: Reading): Promise<void> {
  if (vault?.isAvailable()) await vault.refresh([vault.folders(settings.vaultFolders).people]);
}

function receive(tx: Writing, { id, item }: Staged, entities: Entity[], plan?: Plan): IntakeResult {
  const earlier = earlierMessage(tx, item);
  if (earlier) return resultOf(tx, earlier, "duplicate");

  const { text: _text, ...headers } = item;
  const { domains, channelDomains } = tx.settings;
  messageRows.insert(tx.db, {
    id,
    ...pick(item, ["channel", "occurredAt"]),
    key: keyOfItem(item, digest),
    thread: threadsOf(tx, item)[0],
    title: titleOf(item),
    item: headers,
    // Until it has been routed, which is also what undoing that comes back to.
    state: "undone",
    domain: must(
      chooseDomain(
        domains,
        domains.find((domain) => domain === channelDomains[item.channel]),
      ),
    ),
    sensitivity: usualSensitivity(item.channel),
    taskIds: [],
    entityNotes: [],
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  record(tx, INTAKE_STREAM, "message.received", { data: { messageId: id, channel: item.channel } });

  const message = messageRows.get(tx.db, id);
  const unread = (text: string) =>
    route(tx, message, item, entities, { ...EMPTY_PLAN, question: { text, choices: [] } });
  if (item.problem) return resultOf(tx, unread(item.problem));
  if (plan) return resultOf(tx, route(tx, message, item, entities, plan));

  // One item that cannot be filed must not hold up those behind it.
  const known = entities.length;
  try {
    return resultOf(tx, tx.db.$client.transaction(() => route(tx, message, item, entities))());
  } catch (error) {
    const refusal = refusalIn(error);
    if (!refusal || entities.length > known) throw error;
    return resultOf(tx, unread(`It could not be filed: ${refusal.detail}`));
  }
}

export function builtInPlan(ctx: Reading, item: Item, entities: Entity[], told?: Knowledge["told"]): Plan {
  return withoutReversals(ctx, item, planItem(item, { ...knowledgeOf(ctx, item, entities), told }), entities);
}

function route(tx: Writing, message: Message, item: Item, entities: Entity[], given?: Plan): Message {
  const plan = given ?? builtInPlan(tx, item, entities);
  // A person who types or asks for something by hand has already said yes.
  const isAsked =
    tx.actor.kind === "person" && (item.channel === "capture" || tx.request?.name === "fileMessage");
  if (tx.settings.autoSync || isAsked || plan.question) return carryOut(tx, message, item, plan, entities);

  const checked = checkPlan(tx, item, plan, entities);
  const waiting = inboxRows.findBy(tx.db, "messageId", message.id);
  if (waiting) changeInboxItem(tx, waiting, { stage: "filed" });
  const sensitivity = sensitivityOf(tx, item, checked);
  return changeMessage(tx, message, { state: "proposed", plan, domain: checked.domain, sensitivity });
}

function carryOut(tx: Writing, message: Message, item: Item, plan: Plan, entities: Entity[]): Message {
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

function masked(plan: Plan): Plan {
  return JSON.parse(
    JSON.stringify(plan, (_, value: unknown) => (typeof value === "string" ? maskSecrets(value) : value)),
  ) as Plan;
}
