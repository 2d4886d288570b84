import { eq } from "drizzle-orm";
import { bindings } from "@/db/schema";
import type { ParsedOperationInput } from "@/lib/contracts/operations";
import type { BindingView } from "@/lib/contracts/views/binding";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { formatSourceName } from "@/lib/domain/guardrails/source";
import { LINEAR_SOURCE } from "@/lib/domain/guardrails/work-item";
import { pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { findCase, findTask } from "../cards/find";
import type { CommandHandler, WriteContext } from "../context";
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
  if (
    !(source === LINEAR_SOURCE ? tx.settings.linear : tx.settings.hermes) &&
    !sourceRows.findBy(tx.db, "id", source)
  )
    throwRefusal(
      refuseField(
        "source",
        `Docket does not read ${formatSourceName(source)}.`,
        "The owner can add it in Settings, under Guardrails.",
      ),
    );
  const externalId = source === LINEAR_SOURCE ? asked.externalId.toUpperCase() : asked.externalId;
  const owners = {
    title: "docket",
    priority: "docket",
    dueOn: "docket",
    done: "docket",
    ...asked.owners,
  } as const;
  const before = bindingRows.findBy(tx.db, "id", card.id);
  const isSameIssue = before?.source === source && before.externalId === externalId;
  const binding = { source, externalId, owners, counterpart: isSameIssue ? before.counterpart : null };
  tx.db
    .insert(bindings)
    .values({ id: card.id, ...binding })
    .onConflictDoUpdate({ target: bindings.id, set: binding })
    .run();
  recordEvent(tx, card.id, "card.bound", { data: { source, externalId, owners } });
  return viewBinding(card, binding);
}

function unbindCard(tx: WriteContext, card: Card): null {
  const binding = bindingRows.findBy(tx.db, "id", card.id);
  if (binding) {
    tx.db.delete(bindings).where(eq(bindings.id, card.id)).run();
    recordEvent(tx, card.id, "card.unbound", { data: pick(binding, ["source", "externalId"]) });
  }
  return null;
}
