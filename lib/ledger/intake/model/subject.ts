import { and, desc, ne, sql } from "drizzle-orm";
import { cachedStatement, inJsonList } from "@/db/queries";
import { messages } from "@/db/schema";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { NOTE_MENTION_VISIBILITY } from "@/lib/domain/grants/visibility";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { findNamesInItem, type PossibleName } from "@/lib/domain/intake/model/names";
import { formatItem } from "@/lib/domain/intake/model/prompt";
import { measureRelevanceTo, type Relevance } from "@/lib/domain/intake/model/relevance";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { evaluateIntakeRules, type RuleActions } from "@/lib/domain/intake/rule";
import { distinct } from "@/lib/domain/values";
import { findOwner } from "../../auth/find-participant";
import { contextForActor, type ReadContext } from "../../context";
import { correctionRows } from "../../tables";
import type { Message } from "../messages";
import { candidateThreadKeys, listActiveIntakeRules, toRuleMatchInput } from "../planner-context";

/** An item, with whom and what it may be about. It is worked out with full visibility. */
export interface Subject {
  item: IntakeItem;
  /** An item that is only being previewed has no id. */
  message: Pick<Message, "createdBy" | "sensitivity"> & Partial<Message>;
  entities: Entity[];
  names: PossibleName[];
  /** The latest other messages of its thread, newest first. */
  thread: Message[];
  relevance: Relevance;
  /** What the owner's rules say, and what the owner has answered about this very item. */
  rules: RuleActions;
}

const MAX_THREAD_MESSAGES = 20;

const threadQuery = cachedStatement((db) =>
  db
    .select()
    .from(messages)
    .where(
      and(inJsonList(messages.thread, sql.placeholder("threads")), ne(messages.id, sql.placeholder("id"))),
    )
    .orderBy(desc(messages.occurredAt))
    .limit(MAX_THREAD_MESSAGES)
    .prepare(),
);

export function findSubject(
  ctx: ReadContext,
  message: Subject["message"],
  item: IntakeItem,
  entities: Entity[],
): Subject {
  const names = findNamesInItem(item, entities, findOwner(ctx).name);
  const active = listActiveIntakeRules(ctx);
  const sure = names.flatMap(({ candidates }) => (candidates.length === 1 ? candidates : []));
  const ruling = evaluateIntakeRules(active, toRuleMatchInput(item, distinct(sure.map(({ path }) => path))));
  const rules: RuleActions = Object.fromEntries(
    Object.entries(ruling).map(([field, { value }]) => [field, value]),
  );
  for (const { field, became } of correctionRows.allBy(ctx.db, "messageId", message.id ?? ""))
    if (field === "person" || field === "case") rules[field === "case" ? "caseId" : field] = became;

  const meant = rules.person ? entities.filter(({ path }) => path === rules.person) : [];
  const threads = JSON.stringify(candidateThreadKeys(ctx, item));
  return {
    item,
    message,
    entities,
    names: meant.length > 0 ? [{ how: "whole", candidates: meant }, ...names] : names,
    thread: threadQuery(ctx.db).all({ threads, id: message.id ?? "" }),
    relevance: measureRelevanceTo(formatItem(item)),
    rules,
  };
}

/** Returns the context that sees only what a model may be told: nothing restricted or above. */
export function withModelVisibility(ctx: ReadContext): ReadContext {
  return contextForActor(ctx, { ...SYSTEM_ACTOR, ...NOTE_MENTION_VISIBILITY, maxSensitivity: "private" });
}
