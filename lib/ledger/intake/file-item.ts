import { inTransaction } from "@/db/queries";
import { sha256Hex } from "@/lib/auth/secrets";
import type { ParsedOperationInput } from "@/lib/contracts/operations";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { throwRefusal, unwrapOrThrow, getRefusalFromError, refuse } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { sanitiseIntakeItem, itemDedupeKey, getItemTitle } from "@/lib/domain/intake/sanitise";
import { defaultDomainForChannel, type IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { EMPTY_INTAKE_PLAN, maskSecretsInPlan, type IntakePlan } from "@/lib/domain/intake/plan";
import { pick } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { findRecurrenceProblem } from "@/lib/intake/recurrence";
import type { CommandHandler, ReadContext, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { messageRows } from "../tables";
import { withFullVisibility } from "./batch";
import { listKnownEntities, reindexPeopleFolder, candidateThreadKeys } from "./planner-context";
import { findDuplicateMessage, findMessage, messageToIntakeItem, viewIntakeResult } from "./messages";
import { fileOrProposeMessage } from "./file-message";
import { refileByBetterPlan } from "./replace-batch";

/** An incoming item whose text has been saved in the home folder, under the id that its message will get. */
interface StagedItem {
  id: string;
  item: IntakeItem;
}

export const fileItem: CommandHandler<"fileItem", StagedItem[]> = {
  inspect: (ctx, { item }) => stageItems(ctx, [item]),
  run(tx, { plan }, [staged]) {
    if (!staged) throw new Error("The item was not staged.");
    return receiveItem(
      tx,
      staged,
      listKnownEntities(withFullVisibility(tx)),
      plan && maskSecretsInPlan(plan),
    );
  },
  awaitsOutbox: true,
};

export const fileItems: CommandHandler<"fileItems", StagedItem[]> = {
  inspect: (ctx, { items }) => stageItems(ctx, items),
  run(tx, _, staged) {
    const entities = listKnownEntities(withFullVisibility(tx));
    return { items: staged.map((one) => receiveItem(tx, one, entities)) };
  },
  expectsMoreCalls: ({ more }) => more,
  awaitsOutbox: true,
};

export const fileMessage: CommandHandler<"fileMessage", void> = {
  inspect: reindexPeopleFolder,
  run(tx, { id, plan }) {
    const message = findMessage(tx, id);
    const entities = listKnownEntities(withFullVisibility(tx));
    // A message that only waits in the inbox has nothing to take back.
    const isFiled = message.state !== "inbox" || message.caseId !== null || message.taskIds.length > 0;
    const refiled = plan && isFiled && refileByBetterPlan(tx, message, maskSecretsInPlan(plan), entities);
    if (refiled) return viewIntakeResult(tx, refiled);
    if (message.state === "applied" || message.state === "proposed")
      throwRefusal(
        refuse(
          "illegal_transition",
          `That message is ${message.state} already.`,
          "Read it to see what came of it.",
        ),
      );
    return viewIntakeResult(
      tx,
      fileOrProposeMessage(tx, message, messageToIntakeItem(tx, message), entities, {
        plan: plan && maskSecretsInPlan(plan),
        isAsked: true,
      }),
    );
  },
  awaitsOutbox: true,
};

async function stageItems(
  ctx: ReadContext,
  offered: ParsedOperationInput<"fileItems">["items"],
): Promise<StagedItem[]> {
  const caughtUp = reindexPeopleFolder(ctx);
  const staged = offered.map((one) => {
    const cleaned = sanitiseIntakeItem(one, ctx.now, sha256Hex);
    const item = {
      ...cleaned,
      problem: cleaned.problem ?? (cleaned.event && findRecurrenceProblem(cleaned.event)),
    };
    return { id: newId("message", ctx.now), item };
  });
  const texts = staged.flatMap(({ id, item }) =>
    findDuplicateMessage(ctx, item) ? [] : { id, text: item.text },
  );
  await Promise.all([caughtUp, ctx.host.messageTexts.putNew(texts)]);
  return staged;
}

function receiveItem(
  tx: WriteContext,
  { id, item }: StagedItem,
  entities: Entity[],
  plan?: IntakePlan,
): IntakeResult {
  const earlier = findDuplicateMessage(tx, item);
  if (earlier) {
    const refiled = plan && !item.problem && refileByBetterPlan(tx, earlier, plan, entities, item);
    return refiled ? viewIntakeResult(tx, refiled) : viewIntakeResult(tx, earlier, { newId: id });
  }

  const { text: _text, ...headers } = item;
  messageRows.insert(tx.db, {
    id,
    ...pick(item, ["channel", "occurredAt"]),
    key: itemDedupeKey(item, sha256Hex),
    thread: candidateThreadKeys(tx, item)[0],
    title: getItemTitle(item),
    item: headers,
    // A message is `undone` until it has been filed. Undoing the filing returns it to this state.
    state: "undone",
    domain: unwrapOrThrow(
      chooseDomain(tx.settings.domains, defaultDomainForChannel(tx.settings, item.channel)),
    ),
    sensitivity: "private",
    taskIds: [],
    entityNotes: [],
    createdBy: tx.actor.id,
    createdAt: tx.now,
  });
  recordEvent(tx, INTAKE_STREAM, "message.received", { data: { messageId: id, channel: item.channel } });

  const message = messageRows.get(tx.db, id);
  const unread = (text: string) =>
    fileOrProposeMessage(tx, message, item, entities, {
      plan: { ...EMPTY_INTAKE_PLAN, question: { text, choices: [] } },
    });
  if (item.problem) return viewIntakeResult(tx, unread(item.problem));
  if (plan) return viewIntakeResult(tx, fileOrProposeMessage(tx, message, item, entities, { plan }));

  // If an item is refused, put it in the inbox, so that it does not block the items after it.
  const known = entities.length;
  try {
    return viewIntakeResult(
      tx,
      inTransaction(tx.db, () => fileOrProposeMessage(tx, message, item, entities)),
    );
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal || entities.length > known) throw error;
    return viewIntakeResult(tx, unread(`It could not be filed: ${refusal.detail}`));
  }
}
