import { eq } from "drizzle-orm";
import { bindings } from "@/db/schema";
import type { Parsed } from "@/lib/contracts/operations";
import type { BindingView } from "@/lib/contracts/views/binding";
import { fail, refuseField } from "@/lib/domain/decision";
import { saySource } from "@/lib/domain/guardrails/source";
import { LINEAR_SOURCE } from "@/lib/domain/guardrails/work";
import { pick } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { findCase, findTask } from "../cards/find";
import type { Command, Writing } from "../context";
import { record } from "../history/record";
import { bindingRows, sourceRows } from "../tables";
import { viewBinding } from "./binding";

export const bindTask: Command<"bindTask"> = {
  run: (tx, { id, ...asked }) => bind(tx, findTask(tx, id), asked),
};
export const bindCase: Command<"bindCase"> = {
  run: (tx, { id, ...asked }) => bind(tx, findCase(tx, id), asked),
};
export const unbindTask: Command<"unbindTask"> = { run: (tx, { id }) => unbind(tx, findTask(tx, id)) };
export const unbindCase: Command<"unbindCase"> = { run: (tx, { id }) => unbind(tx, findCase(tx, id)) };

function bind(tx: Writing, card: Card, { source, ...asked }: Omit<Parsed<"bindTask">, "id">): BindingView {
  if (
    !(source === LINEAR_SOURCE ? tx.settings.linear : tx.settings.hermes) &&
    !sourceRows.findBy(tx.db, "id", source)
  )
    fail(
      refuseField(
        "source",
        `Docket does not read ${saySource(source)}.`,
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
  record(tx, card.id, "card.bound", { data: { source, externalId, owners } });
  return viewBinding(card, binding);
}

function unbind(tx: Writing, card: Card): null {
  const binding = bindingRows.findBy(tx.db, "id", card.id);
  if (binding) {
    tx.db.delete(bindings).where(eq(bindings.id, card.id)).run();
    record(tx, card.id, "card.unbound", { data: pick(binding, ["source", "externalId"]) });
  }
  return null;
}
