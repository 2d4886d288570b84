import type { ParsedOperationInput } from "@/lib/contracts/operations";
import type { BindingView } from "@/lib/contracts/views/binding";
import { formatSourceName } from "@/lib/domain/guardrails/source";
import { LINEAR_SOURCE } from "@/lib/domain/guardrails/work-item";
import { pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { findCase, findTask } from "../cards/find";
import type { CommandHandler, WriteContext } from "../context";
import { failField } from "../fail";
import { recordEvent } from "../history/record";
import { bindingRows, sourceRows } from "../tables";
import { viewBinding } from "./binding";

export const bindTask: CommandHandler<"bindTask"> = {
  run: (tx, { id, ...asked }) => bindCard(tx, findTask(tx, id), asked),
};
export const bindCase: CommandHandler<"bindCase"> = {
  run: (tx, { id, ...asked }) => bindCard(tx, findCase(tx, id), asked),
};
export const unbindTask: CommandHandler<"unbindTask"> = {
  run: (tx, { id }) => unbindCard(tx, findTask(tx, id)),
};
export const unbindCase: CommandHandler<"unbindCase"> = {
  run: (tx, { id }) => unbindCard(tx, findCase(tx, id)),
};

function bindCard(
  tx: WriteContext,
  card: Card,
  { source, ...asked }: Omit<ParsedOperationInput<"bindTask">, "id">,
): BindingView {
  const isSetUp = source === LINEAR_SOURCE ? tx.settings.linear : tx.settings.hermes;
  if (!isSetUp && !sourceRows.find(tx.db, source))
    failField(
      "source",
      `Docket does not read ${formatSourceName(source)}.`,
      "The owner can add it in Settings, under Guardrails.",
    );
  const externalId = source === LINEAR_SOURCE ? asked.externalId.toUpperCase() : asked.externalId;
  const owners = {
    title: "docket",
    priority: "docket",
    dueOn: "docket",
    done: "docket",
    ...asked.owners,
  } as const;
  const before = bindingRows.find(tx.db, card.id);
  const isSameIssue = before?.source === source && before.externalId === externalId;
  const binding = { source, externalId, owners, counterpart: isSameIssue ? before.counterpart : null };
  bindingRows.upsert(tx.db, { id: card.id, ...binding });
  recordEvent(tx, card.id, "card.bound", { data: { source, externalId, owners } });
  return viewBinding(card, binding);
}

function unbindCard(tx: WriteContext, card: Card): null {
  const binding = bindingRows.find(tx.db, card.id);
  if (binding) {
    bindingRows.delete(tx.db, card.id);
    recordEvent(tx, card.id, "card.unbound", { data: pick(binding, ["source", "externalId"]) });
  }
  return null;
}
