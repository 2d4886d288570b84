import { and, desc, eq, sql } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { corrections, events, messages } from "@/db/schema";
import type { Parsed } from "@/lib/contracts/operations";
import type { CorrectionView } from "@/lib/contracts/views/intake";
import { DAY, secondsBetween } from "@/lib/domain/agenda/time";
import type { CorrectedField } from "@/lib/domain/routing/message";
import { type Plan, PLANNED_LANES } from "@/lib/domain/routing/plan";
import { topicsOf } from "@/lib/domain/routing/planner/topics";
import { ruleFrom, type Traits } from "@/lib/domain/routing/propose";
import { specificity } from "@/lib/domain/routing/rule";
import { fold } from "@/lib/domain/search/terms";
import { changesTo, keysOf, pick } from "@/lib/domain/values";
import type { Case } from "@/lib/domain/work/case";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Task } from "@/lib/domain/work/task";
import { nameOfCard } from "../cards/find";
import type { Query, Reading, Writing } from "../context";
import { payloadOf } from "../history/record";
import { newId } from "../ids";
import { batchRows, correctionRows, messageRows, participantRows } from "../tables";
import { cuesOf } from "./knowledge";
import { itemOf, type Message } from "./messages";
import { proposeRule } from "./rules";

type Correction = typeof corrections.$inferSelect;

/** After this, moving a new case along is progress and no verdict on where it was put. */
const LANE_SECONDS = DAY;
const COMPARED = 10;
const LAST_ITEMS = 20;

/** A person's edit of a card that the router made. */
export function noteCardCorrection<C extends Case | Task>(tx: Writing, before: C, after: C): void {
  const changed = changesTo<Partial<Case & Task>>(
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
  if (changed.caseId) noteCorrection(tx, message, "case", message.caseId, changed.caseId);
  else if (changed.domain) noteCorrection(tx, message, "domain", before.domain, changed.domain);
  const isFresh =
    secondsBetween(before.createdAt, tx.now) < LANE_SECONDS &&
    "lane" in before &&
    before.lane === payloadOf(created).after?.lane;
  if (isFresh && PLANNED_LANES.some((lane) => lane === changed.lane))
    noteCorrection(tx, message, "lane", before.lane, String(changed.lane));
}

/** What a person changed in a proposal before approving it. */
export function noteEdits(tx: Writing, message: Message, proposed: Plan, approved: Plan): void {
  if (!tx.request || !(tx.request.input as Parsed<"decideProposal">).plan) return;
  const { case: { id, lane } = {}, domain } = approved;
  if (id && message.caseId && id !== proposed.case?.id)
    noteCorrection(tx, message, "case", proposed.case?.id ?? null, message.caseId);
  else if (domain && domain !== proposed.domain)
    noteCorrection(tx, message, "domain", proposed.domain ?? null, domain);
  if (!id && lane && lane !== (proposed.case?.lane ?? "todo"))
    noteCorrection(tx, message, "lane", proposed.case?.lane ?? "todo", lane);
  const person = approved.entities.find(
    ({ path }) => path && !proposed.entities.some((other) => other.path === path),
  )?.path;
  if (person) noteCorrection(tx, message, "person", null, person);
}

/** A message has one for each field: the latest, and none if it has been put back. */
export function noteCorrection(
  tx: Writing,
  message: Message,
  field: CorrectedField,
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
    .limit(COMPARED)
    .all();
  const row = {
    id: earlier?.id ?? newId("correction", tx.now),
    messageId: message.id,
    field,
    was: earlier ? earlier.was : was,
    became,
  };
  correctionRows.insert(tx.db, { ...row, createdAt: tx.now });

  const own = alike.length > 0 ? traitsOf(tx, message) : undefined;
  const [rule] = alike
    .flatMap(
      (other) =>
        (own && ruleFrom(field, became, own, traitsOf(tx, messageRows.get(tx.db, other.messageId)))) ?? [],
    )
    .sort((a, b) => specificity(b.when) - specificity(a.when));
  if (rule) proposeRule(tx, rule);
}

function traitsOf(ctx: Reading, message: Message): Traits {
  const { text, ...cues } = cuesOf(itemOf(ctx, message), message.entityNotes);
  return { ...cues, topics: topicsOf(text), words: fold(text).split(/[^\p{L}\p{N}]+/u) };
}

export function viewCorrection(ctx: Reading, { was, became, ...correction }: Correction): CorrectionView {
  const { field, messageId } = correction;
  const inWords = (value: string) => {
    const card = field === "case" ? nameOfCard(ctx, value) : undefined;
    return card ? `${card.ref} ${card.title}` : field === "person" ? noteName(value) : value;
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

export const getConvergence: Query<"getConvergence"> = ({ db, settings: { correctionBar: bar } }) => {
  const last = db
    .select({ id: messages.id })
    .from(messages)
    .where(sql`${messages.number} > (select max(number) from messages) - ${LAST_ITEMS}`)
    .all();
  const needed = last.flatMap(({ id }) => correctionRows.allBy(db, "messageId", id)).length;
  return {
    itemCount: last.length,
    corrections: needed,
    bar,
    converged: last.length === LAST_ITEMS && needed <= bar,
  };
};
