import { inTransaction } from "@/db/rows";
import { digest } from "@/lib/auth/secrets";
import type { Parsed } from "@/lib/contracts/operations";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { fail, must, refusalIn, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { cleanItem, keyOfItem, titleOf } from "@/lib/domain/routing/clean";
import { domainOfChannel, type Item } from "@/lib/domain/routing/item";
import type { Entity } from "@/lib/domain/routing/knowledge";
import { EMPTY_PLAN, maskPlan, type Plan } from "@/lib/domain/routing/plan";
import { usualSensitivity } from "@/lib/domain/routing/source-note";
import { pick } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { recurrenceProblem } from "@/lib/intake/recurrence";
import type { Command, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { messageRows } from "../tables";
import { entitiesKnown, refreshPeople, threadsOf } from "./knowledge";
import { earlierMessage, findMessage, itemOf, resultOf } from "./messages";
import { route } from "./route";

/** An item whose text is in the home folder already, under the id that its message will have. */
interface Staged {
  id: string;
  item: Item;
}

export const fileItem: Command<"fileItem", Staged[]> = {
  inspect: (ctx, { item }) => stageItems(ctx, [item]),
  run(tx, { plan }, [staged]) {
    if (!staged) throw new Error("The item was not staged.");
    return receive(tx, staged, entitiesKnown(tx), plan && maskPlan(plan));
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
    return resultOf(
      tx,
      route(tx, message, itemOf(tx, message), entitiesKnown(tx), {
        plan: plan && maskPlan(plan),
        isAsked: true,
      }),
    );
  },
  awaitsOutbox: true,
};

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

function receive(tx: Writing, { id, item }: Staged, entities: Entity[], plan?: Plan): IntakeResult {
  const earlier = earlierMessage(tx, item);
  if (earlier) return resultOf(tx, earlier, "duplicate");

  const { text: _text, ...headers } = item;
  messageRows.insert(tx.db, {
    id,
    ...pick(item, ["channel", "occurredAt"]),
    key: keyOfItem(item, digest),
    thread: threadsOf(tx, item)[0],
    title: titleOf(item),
    item: headers,
    // Until it has been routed, which is also what undoing that comes back to.
    state: "undone",
    domain: must(chooseDomain(tx.settings.domains, domainOfChannel(tx.settings, item.channel))),
    sensitivity: usualSensitivity(item.channel),
    taskIds: [],
    entityNotes: [],
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  record(tx, INTAKE_STREAM, "message.received", { data: { messageId: id, channel: item.channel } });

  const message = messageRows.get(tx.db, id);
  const unread = (text: string) =>
    route(tx, message, item, entities, { plan: { ...EMPTY_PLAN, question: { text, choices: [] } } });
  if (item.problem) return resultOf(tx, unread(item.problem));
  if (plan) return resultOf(tx, route(tx, message, item, entities, { plan }));

  // One item that cannot be filed must not hold up those behind it.
  const known = entities.length;
  try {
    return resultOf(
      tx,
      inTransaction(tx.db, () => route(tx, message, item, entities)),
    );
  } catch (error) {
    const refusal = refusalIn(error);
    if (!refusal || entities.length > known) throw error;
    return resultOf(tx, unread(`It could not be filed: ${refusal.detail}`));
  }
}
