import { setImmediate as breathe } from "node:timers/promises";
import { asc, gte, sql } from "drizzle-orm";
import { type Db, prepared, rowCount } from "@/db/rows";
import { events } from "@/db/schema";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import type { EventType } from "@/lib/domain/history/event";
import type { Found, Result } from "@/lib/domain/search/found";
import { snippetOf } from "@/lib/domain/search/snippet";
import { type CardKind, caseRef, taskRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import type { Task } from "@/lib/domain/work/task";
import type { Statements } from "@/lib/search/cache-file";
import { addText, everyMatch, FULL_TEXT_SCHEMA, removeText, searchText } from "@/lib/search/full-text";
import type { Reading } from "../context";
import { caseRows, taskRows } from "../tables";
import { seenIn } from "../visibility";

// The cards' words are a cache like the notes' are. It follows the history, so no write has to wait for it.

export const CARD_INDEX_SCHEMA = `
  create table cards (number integer primary key, id text not null unique, case_id text, kind text not null, domain text not null, sensitivity integer not null) strict;
  create table followed (position integer not null, hash text not null) strict;
  ${FULL_TEXT_SCHEMA}`;

/** Events read between two turns for other requests. */
const SLICE = 2000;
const REWORDING: EventType[] = [
  "case.created",
  "case.edited",
  "task.created",
  "task.edited",
  "change.undone",
];

const slice = prepared((db) =>
  db
    .select({ position: events.position, hash: events.hash, stream: events.stream, type: events.type })
    .from(events)
    .where(gte(events.position, sql.placeholder("from")))
    .orderBy(asc(events.position))
    .limit(rowCount(SLICE))
    .prepare(),
);

export async function indexCards({ db, host }: Pick<Reading, "db" | "host">): Promise<void> {
  while (
    db.$client.open &&
    host.cardIndex.use((query, sqlite) => sqlite.transaction(() => followHistory(db, query))())
  )
    await breathe();
}

/** True if there may be more. */
function followHistory(db: Db, query: Statements): boolean {
  const last = query<{ position: number; hash: string }>("select * from followed").get();
  const rows = slice(db).all({ from: last?.position ?? 0 });
  if (last && rows[0]?.hash !== last.hash) {
    // The ledger is not the one that was indexed: it has been restored or replaced.
    for (const table of ["cards", "followed", "names", "words"]) query(`delete from ${table}`).run();
    return true;
  }
  const fresh = rows.slice(last ? 1 : 0);
  for (const id of new Set(fresh.filter(({ type }) => REWORDING.includes(type)).map(({ stream }) => stream)))
    store(query, cardWithId(db, id));
  const head = fresh.at(-1);
  if (head)
    query("replace into followed (rowid, position, hash) values (1, ?, ?)").run(head.position, head.hash);
  return rows.length === SLICE;
}

function store(query: Statements, card: Case | Task): void {
  const old = query<{ id: number }>("delete from cards where id = ? returning number as id").get(card.id);
  if (old) removeText(query, old.id);
  const { kind, ref } = nameOf(card);
  const { lastInsertRowid } = query("insert into cards values (null, ?, ?, ?, ?, ?)").run(
    card.id,
    "lane" in card ? card.id : card.caseId,
    kind,
    card.domain,
    SENSITIVITIES.indexOf(card.sensitivity),
  );
  addText(
    query,
    Number(lastInsertRowid),
    [card.title, ref],
    [card.projectKey, ...card.tags, wordsOf(card)].join("\n"),
  );
}

export async function searchCards(
  ctx: Reading,
  terms: string[],
  kinds: CardKind[],
  domain: string | undefined,
): Promise<Found> {
  await indexCards(ctx);
  const seen = `exists (select 1 from cards where cards.number = hit and ${seenIn("cards", ctx.actor.sight)} and kind in (:one, :other) and domain = coalesce(:domain, domain))`;
  const values = {
    one: kinds[0],
    other: kinds.at(-1),
    domain,
  };
  const show = (id: number): Result => {
    const card = cardWithId(
      ctx.db,
      ctx.host.cardIndex.use(
        (query) => query<string>("select id from cards where number = ?").pluck().get(id) ?? "",
      ),
    );
    return { ...nameOf(card), id: card.id, title: card.title, snippet: snippetOf(wordsOf(card), terms) };
  };
  const { hits, total } = ctx.host.cardIndex.use((query) => searchText(query, terms, seen, values));
  return { total, hits: hits.map((hit) => ({ ...hit, show: () => show(hit.id) })) };
}

/** Whoever may see them: the caller's own query leaves out the rest. */
export async function idsOfCardsWith(ctx: Reading, terms: string[]): Promise<string[]> {
  await indexCards(ctx);
  return ctx.host.cardIndex.use((query) => {
    const [matches, values] = everyMatch(query, terms);
    return query<string>(`select id from cards where number in (${matches})`).pluck().all(values);
  });
}

function cardWithId(db: Db, id: string): Case | Task {
  return caseRows.findBy(db, "id", id) ?? taskRows.get(db, id);
}

function nameOf(card: Case | Task) {
  return "lane" in card
    ? ({ kind: "case", ref: caseRef(card), state: card.lane } as const)
    : ({ kind: "task", ref: taskRef(card), state: card.status } as const);
}

function wordsOf(card: Case | Task): string {
  const policy = "lane" in card ? [] : [card.nextAction === card.title ? "" : card.nextAction];
  return [card.summary, ...policy].join("\n");
}
