import { toSearchIndexText } from "@/lib/domain/search/terms";
import type { StatementCache } from "./cache-file";

const TOKENIZER = `tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M*'"`;

/**
 * The full-text tables. Titles and aliases have a separate table, which is small enough for a one-letter prefix
 * search.
 */
export const FULL_TEXT_SCHEMA = `
  create virtual table names using fts5(text, ${TOKENIZER});
  create virtual table words using fts5(text, content = '', contentless_delete = 1, ${TOKENIZER});
  insert into words (words, rank) values ('hashsize', 16777216), ('automerge', 16)`;

/**
 * Ranking takes time for each match, so when there are more matches than this, only the newest are ranked and listed.
 */
const MAX_RANKED = 1000;
/** In an index with more documents than this, a three-letter prefix matches too many words to be searched quickly. */
const LARGE_INDEX_ROWS = 5000;

interface FullTextHit {
  id: number;
  /**
   * The kind of match: 0 if the search equals a title or alias, 1 if it matches words in one, and 2 if it matches
   * elsewhere.
   */
  tier: number;
  /** The full-text rank within the tier. Lower is better. */
  rank: number;
}

export function compareHitsBestFirst(a: Omit<FullTextHit, "id">, b: Omit<FullTextHit, "id">): number {
  return a.tier - b.tier || a.rank - b.rank;
}

export function addToFullTextIndex(query: StatementCache, id: number, names: string[], body: string): void {
  const named = toSearchIndexText(names.join("\n"));
  query("insert into names (rowid, text) values (?, ?)").run(id, named);
  query("insert into words (rowid, text) values (?, ?)").run(id, `${named}\n${toSearchIndexText(body)}`);
}

export function removeFromFullTextIndex(query: StatementCache, id: number): void {
  query("delete from names where rowid = ?").run(id);
  query("delete from words where rowid = ?").run(id);
}

/**
 * Searches the full-text index and returns the hits, best first. `visible` is an SQL condition on the match's id, `hit`,
 * that excludes whatever the searcher may not see.
 */
export function searchFullText(query: StatementCache, terms: string[], visible: string, values = {}) {
  if (terms.length === 0) return { hits: [], total: 0 };
  const bound = { ...values, ...buildMatchExpressions(query, terms) };
  const matches = (table: string, columns = "") =>
    `select +rowid as hit ${columns} from ${table} where ${table} match :${table} and ${visible}`;

  const inNames = query<{ hit: number; rank: number; text: string }>(
    `${matches("names", ", rank, text")} order by rank limit ${MAX_RANKED}`,
  ).all(bound);
  const inBodies = query<{ hit: number; rank: number }>(
    `${matches("words", ", rank")} order by rowid desc limit ${MAX_RANKED}`,
  ).all(bound);

  const hits = new Map<number, FullTextHit>(inBodies.map(({ hit: id, rank }) => [id, { id, tier: 2, rank }]));
  const whole = lettersAndDigitsOnly(terms.join(""));
  for (const { hit: id, rank, text } of inNames)
    hits.set(id, {
      id,
      tier: text.split("\n").some((name) => lettersAndDigitsOnly(name) === whole) ? 0 : 1,
      rank,
    });

  const all =
    bound.names === bound.words ? matches("words") : `${matches("words")} union ${matches("names")}`;
  const capped = inNames.length === MAX_RANKED || inBodies.length === MAX_RANKED;
  const total = capped ? query<{ n: number }>(`select count(*) as n from (${all})`).get(bound)?.n : undefined;
  return { hits: [...hits.values()].sort(compareHitsBestFirst), total: total ?? hits.size };
}

/** Returns an SQL subquery that selects the id of every full-text match, together with its parameters. */
export function matchingIdsSubquery(query: StatementCache, terms: string[]): [sql: string, values: object] {
  return [
    "select rowid from words where words match :words union select rowid from names where names match :names",
    buildMatchExpressions(query, terms),
  ];
}

function buildMatchExpressions(query: StatementCache, terms: string[]) {
  return {
    names: terms.map((term) => `${quoteTerm(term)}*`).join(" "),
    words: buildBodyMatchExpression(query, terms),
  };
}

/** Returns up to `limit` ids of the documents that contain exactly this term. */
export function findIdsWithTerm(
  query: StatementCache,
  table: "names" | "words",
  term: string,
  limit: number,
): number[] {
  return query<{ id: number }>(`select rowid as id from ${table} where ${table} match ? limit +?`)
    .all(quoteTerm(term), limit)
    .map(({ id }) => id);
}

/**
 * Builds the FTS5 query for body text. A term also matches as a prefix, unless it is very short or is itself a common
 * word.
 */
function buildBodyMatchExpression(query: StatementCache, terms: string[]): string {
  const isLarge = () =>
    query(`select 1 from names_docsize limit 1 offset ${LARGE_INDEX_ROWS}`).get() !== undefined;
  const isPrefix = (term: string) =>
    (term.length > 3 || (term.length === 3 && !isLarge())) &&
    findIdsWithTerm(query, "words", term, MAX_RANKED).length < MAX_RANKED;
  return terms.map((term) => quoteTerm(term) + (isPrefix(term) ? "*" : "")).join(" ");
}

/** Quotes a search term and keeps only its letters and digits, so that user input can never be read as FTS5 syntax. */
function quoteTerm(term: string): string {
  return `"${toSearchIndexText(term).replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")}"`;
}

function lettersAndDigitsOnly(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Returns an SQL subquery for the newest documents that hold any of some words, and the expression to bind to it. */
export function newestWithAnyTerm(table: "names" | "words", terms: string[], limit: number) {
  return {
    subquery: `select rowid from ${table} where ${table} match :terms order by rowid desc limit ${limit}`,
    terms: terms.map(quoteTerm).join(" OR "),
  };
}
