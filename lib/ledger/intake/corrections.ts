import { and, desc, eq, gt, max, sql } from "drizzle-orm";
import { ROWID } from "@/db/queries";
import { corrections, events, messages } from "@/db/schema";
import type { ParsedOperationInput } from "@/lib/contracts/operations";
import type { CorrectionView } from "@/lib/contracts/views/intake";
import { DAY_SECONDS, secondsBetween } from "@/lib/domain/agenda/time";
import type { CorrectableField } from "@/lib/domain/intake/message";
import { type IntakePlan, INTAKE_PLAN_LANES } from "@/lib/domain/intake/plan";
import { extractTopicWords } from "@/lib/domain/intake/planner/topics";
import { proposeRuleFromCorrections, type CorrectedItemTraits } from "@/lib/domain/intake/propose-rule";
import { ruleSpecificity } from "@/lib/domain/intake/rule";
import { foldCaseAndAccents } from "@/lib/domain/search/terms";
import { pickChangedFields, keysOf, pick } from "@/lib/domain/values";
import type { Case } from "@/lib/domain/work/case";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { Task } from "@/lib/domain/work/task";
import { findVisibleCardName } from "../cards/find";
import type { QueryHandler, ReadContext, WriteContext } from "../context";
import { parseEventPayload } from "../history/record";
import { newId } from "../ids";
import { batchRows, correctionRows, messageRows, participantRows } from "../tables";
import { toRuleMatchInput } from "./planner-context";
import { messageToIntakeItem, type Message } from "./messages";
import { proposeIntakeRule } from "./rules";

type Correction = typeof corrections.$inferSelect;

/**
 * Moving a new case to another lane counts as a correction only within this time. A later move is ordinary progress.
 */
const LANE_CORRECTION_WINDOW_SECONDS = DAY_SECONDS;
const MAX_COMPARED_CORRECTIONS = 10;
const CONVERGENCE_SAMPLE_SIZE = 20;

/** Records a correction when a person changes the case, domain or lane of a card that intake created. */
export function recordCardEditAsCorrection<C extends Case | Task>(
  tx: WriteContext,
  before: C,
  after: C,
): void {
  const changed = pickChangedFields<Partial<Case & Task>>(
    before,
    pick<Partial<Case & Task>, "domain" | "lane" | "caseId">(after, ["domain", "lane", "caseId"]),
  );
  if (
    tx.actor.kind !== "person" ||
    keysOf(changed).length === 0 ||
    participantRows.get(tx.db, before.createdBy).kind === "person"
  )
    return;
  const created = tx.db
    .select()
    .from(events)
    .where(and(eq(events.stream, before.id), eq(events.sequence, 1)))
    .get();
  const messageId = created && batchRows.findBy(tx.db, "id", created.correlationId)?.messageId;
  if (!messageId) return;

  const message = messageRows.get(tx.db, messageId);
  if (changed.caseId) recordIntakeCorrection(tx, message, "case", message.caseId, changed.caseId);
  else if (changed.domain) recordIntakeCorrection(tx, message, "domain", before.domain, changed.domain);
  const isFresh =
    secondsBetween(before.createdAt, tx.now) < LANE_CORRECTION_WINDOW_SECONDS &&
    "lane" in before &&
    before.lane === parseEventPayload(created).after?.lane;
  if (isFresh && INTAKE_PLAN_LANES.some((lane) => lane === changed.lane))
    recordIntakeCorrection(tx, message, "lane", before.lane, String(changed.lane));
}

/** Records a correction for each change that a person made to a proposed plan before approving it. */
export function recordProposalCorrections(
  tx: WriteContext,
  message: Message,
  proposed: IntakePlan,
  approved: IntakePlan,
): void {
  if (!tx.request || !(tx.request.input as ParsedOperationInput<"decideProposal">).plan) return;
  const { case: { id, lane } = {}, domain } = approved;
  if (id && message.caseId && id !== proposed.case?.id)
    recordIntakeCorrection(tx, message, "case", proposed.case?.id ?? null, message.caseId);
  else if (domain && domain !== proposed.domain)
    recordIntakeCorrection(tx, message, "domain", proposed.domain ?? null, domain);
  if (!id && lane && lane !== (proposed.case?.lane ?? "todo"))
    recordIntakeCorrection(tx, message, "lane", proposed.case?.lane ?? "todo", lane);
  const person = approved.entities.find(
    ({ path }) => path && !proposed.entities.some((other) => other.path === path),
  )?.path;
  if (person) recordIntakeCorrection(tx, message, "person", null, person);
}

/**
 * Records a person's correction of how a message was filed, and proposes a rule if similar corrections exist. A
 * message keeps only the latest correction for each field, and none if the original value is restored.
 */
export function recordIntakeCorrection(
  tx: WriteContext,
  message: Message,
  field: CorrectableField,
  was: string | null,
  became: string,
): void {
  if (tx.actor.kind !== "person") return;
  const earlier = correctionRows.allBy(tx.db, "messageId", message.id).find((row) => row.field === field);
  if (earlier) tx.db.delete(corrections).where(eq(corrections.id, earlier.id)).run();
  if (earlier?.was === became) return;

  const alike = tx.db
    .select()
    .from(corrections)
    .where(and(eq(corrections.field, field), eq(corrections.became, became)))
    .orderBy(desc(ROWID))
    .limit(MAX_COMPARED_CORRECTIONS)
    .all();
  const row = {
    id: earlier?.id ?? newId("correction", tx.now),
    messageId: message.id,
    field,
    was: earlier ? earlier.was : was,
    became,
  };
  correctionRows.insert(tx.db, { ...row, createdAt: tx.now });

  const own = alike.length > 0 ? messageTraits(tx, message) : undefined;
  const [rule] = alike
    .flatMap(
      (other) =>
        (own &&
          proposeRuleFromCorrections(
            field,
            became,
            own,
            messageTraits(tx, messageRows.get(tx.db, other.messageId)),
          )) ??
        [],
    )
    .sort((a, b) => ruleSpecificity(b.when) - ruleSpecificity(a.when));
  if (rule) proposeIntakeRule(tx, rule);
}

function messageTraits(ctx: ReadContext, message: Message): CorrectedItemTraits {
  const { text, ...cues } = toRuleMatchInput(messageToIntakeItem(ctx, message), message.entityNotes);
  return {
    ...cues,
    topics: extractTopicWords(text),
    words: foldCaseAndAccents(text).split(/[^\p{L}\p{N}]+/u),
  };
}

export function viewCorrection(ctx: ReadContext, { was, became, ...correction }: Correction): CorrectionView {
  const { field, messageId } = correction;
  const inWords = (value: string) => {
    const card = field === "case" ? findVisibleCardName(ctx, value) : undefined;
    return card ? `${card.ref} ${card.title}` : field === "person" ? noteNameFromPath(value) : value;
  };
  const { title } = messageRows.get(ctx.db, messageId);
  return {
    ...correction,
    title,
    from: was && inWords(was),
    to: inWords(became),
    fixture: ctx.host.fixtures.has(messageId),
  };
}

export const getConvergence: QueryHandler<"getConvergence"> = ({ db, settings: { correctionBar: bar } }) => {
  const last = db
    .select({ id: messages.id })
    .from(messages)
    .where(
      gt(
        messages.number,
        sql`${db.select({ last: max(messages.number) }).from(messages)} - ${CONVERGENCE_SAMPLE_SIZE}`,
      ),
    )
    .all();
  const needed = last.flatMap(({ id }) => correctionRows.allBy(db, "messageId", id)).length;
  return {
    itemCount: last.length,
    corrections: needed,
    bar,
    converged: last.length === CONVERGENCE_SAMPLE_SIZE && needed <= bar,
  };
};
