import { and, desc, eq, lte, sql } from "drizzle-orm";
import { batches, messages, noteWrites } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import { messageView } from "@/lib/contracts/views/intake";
import { maskSecrets } from "@/lib/domain/authority/secrets";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, notFound, refuse, refuseField } from "@/lib/domain/decision";
import { cleanItem } from "@/lib/domain/routing/clean";
import type { Item } from "@/lib/domain/routing/item";
import { EMPTY_PLAN } from "@/lib/domain/routing/plan";
import { clip } from "@/lib/domain/text";
import { distinct, pick } from "@/lib/domain/values";
import { readTranscripts } from "@/lib/intake/openwhispr";
import { readBytes } from "@/lib/intake/read";
import { nameOfCard } from "../cards/find";
import type { Query, Reading } from "../context";
import { changesByHand } from "../history/by-hand";
import { pageOfAll, viewPage } from "../paging";
import { project } from "../views";
import { focusOf, visible } from "../visibility";
import { entitiesKnown, knowledgeOf, refreshPeople } from "./knowledge";
import { earlierMessage, findMessage, itemOf, messageWithKey, textOf, viewMessageRow } from "./messages";
import { builtInPlan } from "./route";
import { wordRule } from "./rules";

const TEXT_BYTES = 100_000;
const START_BYTES = 200;
const CHANGES_TOLD = 5;

export const readItems: Query<"readItems"> = async (
  ctx,
  { name, content, modifiedAt = ctx.now, channel },
) => {
  const items = [];
  for await (const item of readBytes(Buffer.from(content, "base64"), {
    name,
    timeZone: ctx.settings.timeZone,
    channel,
    modifiedAt,
  }))
    items.push({ ...item });
  return { items };
};

export const getMessage: Query<"getMessage"> = (ctx, { id }) => {
  const message = findMessage(ctx, id);
  const { plan } = message;
  const text = textOf(ctx, message);
  const named = [
    message.caseId,
    plan?.case?.id,
    ...message.taskIds,
    ...[...(plan?.complete ?? []), ...(plan?.release ?? [])].map((todo) => todo.id),
  ];
  return project(messageView, {
    ...message,
    ...viewMessageRow(message),
    text: text === undefined ? null : clip(text, TEXT_BYTES),
    cards: distinct(named).flatMap((name) => (name ? (nameOfCard(ctx, name) ?? []) : [])),
  });
};

export const prepareItem: Query<"prepareItem"> = async (ctx, { item: offered, messageId }) => {
  await refreshPeople(ctx);
  const message = messageId === undefined ? undefined : findMessage(ctx, messageId);
  const item = message
    ? itemOf(ctx, message)
    : cleanItem(offered ?? fail(refuseField("item", "Give an item, or a messageId.")), ctx.now, digest);
  const entities = entitiesKnown(ctx);
  const known = knowledgeOf(ctx, item, entities);
  const plan = item.problem
    ? { ...EMPTY_PLAN, question: { text: item.problem, choices: [] } }
    : builtInPlan(ctx, item, entities);

  const choices = plan.question?.choices ?? [];
  const paths = [...plan.entities.map(({ path }) => path), ...choices.map(({ person }) => person)];
  const people = entities.filter(({ path }) => paths.includes(path));
  const named = [plan.case?.id, ...choices.map(({ caseId }) => caseId)].flatMap((id) =>
    id ? (known.caseNamed(id) ?? []) : [],
  );
  const cases = [
    ...new Map(
      [...named, ...people.flatMap(({ path }) => known.casesOf(path))].map((card) => [card.id, card]),
    ).values(),
  ];
  return {
    filedAs: message ? null : (earlierMessage(ctx, item)?.id ?? null),
    people: people.map(({ name, path, emails, domain }) => ({ name, path, emails, domain: domain ?? null })),
    cases: cases.map((card) => ({
      ...pick(card, ["id", "ref", "title", "lane", "domain"]),
      tasks: card.tasks.map(({ id, title, wait }) => ({
        id,
        title,
        waitingOn: wait && [wait.on, wait.who].filter(Boolean).join(", from "),
      })),
    })),
    changedByHand: cases.flatMap(({ id, ref }) =>
      changesByHand(ctx, id, CHANGES_TOLD).map(({ at, changes }) => ({ ref, at, changes })),
    ),
    rules: known.rules.map((rule) => wordRule(ctx, rule)),
    domains: ctx.settings.domains,
    plan,
  };
};

/** Worked out from what has been done, so that it cannot run ahead of it. */
export const getWatermark: Query<"getWatermark"> = (ctx, { channel }) => {
  const whole = and(
    eq(messages.channel, channel),
    // An event occurs when it starts, which says nothing of how far the calendar has been read.
    channel === "calendar" ? lte(messages.occurredAt, ctx.now) : undefined,
    sql`+${messages.state} <> 'proposed' and ${messages.item} ->> 'problem' is null`,
    sql`not exists (select 1 from ${batches} b cross join ${noteWrites} w where b.message_id = messages.id and w.batch_id = b.id and +w.state = 'pending')`,
    visible(messages, focusOf(ctx.actor)),
  );
  const last = ctx.db.select().from(messages).where(whole).orderBy(desc(messages.occurredAt)).limit(1).get();
  return { channel, occurredAt: last?.occurredAt ?? null, externalId: last?.item.externalId ?? null };
};

export const listTranscripts: Query<"listTranscripts"> = (ctx, { since = "", show, ...paging }) => {
  const wanted = transcripts(ctx).filter(
    ({ occurredAt, filed }) => occurredAt >= since && (show === "all" || !filed),
  );
  return viewPage(pageOfAll(wanted, paging), (row) => ({
    ...row,
    text: clip(maskSecrets(row.text), START_BYTES),
  }));
};

export const getTranscript: Query<"getTranscript"> = (ctx, { id }) => {
  const row = transcripts(ctx).find((transcript) => transcript.id === id) ?? notFound("transcript", id);
  return { ...row, text: maskSecrets(row.text) };
};

function transcripts(ctx: Reading) {
  const { voiceDatabase, timeZone } = ctx.settings;
  if (voiceDatabase === null)
    fail(
      refuse(
        "not_found",
        "Docket has not been told where OpenWhispr's database is.",
        "The owner can set it in Settings.",
      ),
    );
  let rows: Item[];
  try {
    rows = readTranscripts(voiceDatabase, { timeZone });
  } catch (error) {
    fail(refuse("not_found", (error as Error).message, "Check the path in Settings, and try again."));
  }
  return rows.flatMap(({ externalId: id, occurredAt, text }) => {
    const message = messageWithKey(ctx, "voice", id);
    return message && !maySee(ctx.actor, message)
      ? []
      : { id, occurredAt, text, filed: message !== undefined };
  });
}
