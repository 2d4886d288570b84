import { and, eq, inArray, isNull, or, type SQL, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { batches, messages, suggestions, tasks } from "@/db/schema";
import { sqlIsOneOf } from "@/db/schema/columns";
import type { SuggestionView } from "@/lib/contracts/views/suggestions";
import { describeSuggestion, type SuggestedStep } from "@/lib/domain/intake/suggestion";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { findVisibleCardName } from "../cards/find";
import type { QueryHandler, ReadContext } from "../context";
import { type Message, viewMessageRow } from "../intake/messages";
import { mapPageItems, paginateArray } from "../paging";
import { type VisibilityFilter, visibilityFilterFor, whereVisible } from "../visibility";
import { readTargets, isPointless, maySeeTargets, type Targets } from "./targets";

export type Suggestion = typeof suggestions.$inferSelect;

export interface LiveSuggestion {
  suggestion: Suggestion;
  message: Message;
  targets: Targets;
}

const about = sql.placeholder("about");
const SCOPES = {
  all: undefined,
  one: eq(suggestions.id, about),
  message: eq(suggestions.messageId, about),
  card: or(eq(suggestions.taskId, about), eq(suggestions.caseId, about)),
} satisfies Record<string, SQL | undefined>;

const openSuggestionsQuery = cachedStatement((db, focus: VisibilityFilter, scope: keyof typeof SCOPES) =>
  db
    .select({ suggestion: suggestions, message: messages })
    .from(suggestions)
    .crossJoin(batches)
    .crossJoin(messages)
    .leftJoin(tasks, eq(tasks.id, suggestions.taskId))
    .where(
      and(
        // The value is a literal, so that the partial index is used.
        sqlIsOneOf(suggestions.state, ["open"]),
        SCOPES[scope],
        eq(batches.id, suggestions.batchId),
        isNull(batches.undoneAt),
        eq(messages.id, suggestions.messageId),
        whereVisible(messages, focus),
        or(isNull(tasks.id), inArray(tasks.status, OPEN_STATUSES)),
      ),
    )
    .orderBy(suggestions.number)
    .prepare(),
);

/**
 * Returns the undecided suggestions that the reader may see, oldest first. Pointless ones are left out here instead of
 * being marked, so that one comes back if the change that made it pointless is undone.
 */
export function listLiveSuggestions(
  ctx: ReadContext,
  {
    scope = "all",
    id = "",
    domain,
  }: { scope?: keyof typeof SCOPES; id?: string; domain?: string | undefined },
): LiveSuggestion[] {
  return openSuggestionsQuery(ctx.db, visibilityFilterFor(ctx.actor, domain), scope)
    .all({ about: id })
    .map((row) => ({ ...row, targets: readTargets(ctx, row.suggestion.step) }))
    .filter(
      ({ suggestion: { step }, targets }) =>
        maySeeTargets(ctx, step, targets) && !isPointless(ctx, step, targets),
    );
}

export const listSuggestions: QueryHandler<"listSuggestions"> = (ctx, { card, ...paging }) => {
  const id = card && findVisibleCardName(ctx, card)?.id;
  const live = listLiveSuggestions(ctx, card === undefined ? {} : { scope: "card", id });
  return mapPageItems(paginateArray(live, paging), (one) => viewSuggestion(ctx, one));
};

export function viewSuggestion(
  ctx: ReadContext,
  { suggestion, message, targets }: LiveSuggestion,
): SuggestionView {
  const { id, step, saidBy, reason, taskId, caseId, createdAt } = suggestion;
  return {
    id,
    ...describeStep(step, targets),
    saidBy,
    quote: step.quote ?? "",
    reason,
    card: findVisibleCardName(ctx, taskId ?? caseId) ?? null,
    message: viewMessageRow(ctx, message),
    createdAt,
  };
}

export function describeStep(step: SuggestedStep, { task, appointment, namedCase }: Targets) {
  const noteName = step.kind === "record_fact" && (step.note ? noteNameFromPath(step.note) : step.person);
  return describeSuggestion(step, {
    subject: (task ?? appointment)?.title ?? (noteName || ""),
    case: namedCase?.title ?? ("case" in step ? step.case : undefined),
  });
}
