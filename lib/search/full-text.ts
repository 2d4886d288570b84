import { toIndexed } from "@/lib/domain/search/terms";
import type { Statements } from "./cache-file";

const TOKENS = `tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M*'"`;

/** Titles and aliases have a table of their own, which is small enough to search by a first letter. */
export const FULL_TEXT_SCHEMA = `
  create virtual table names using fts5(text, ${TOKENS});
  create virtual table words using fts5(text, content = '', contentless_delete = 1, ${TOKENS});
  insert into words (words, rank) values ('hashsize', 16777216), ('automerge', 16)`;

/** Ranking costs time for each match, so of more than this many only the newest are ranked and listed. */
const RANKED = 1000;
/** Past so many texts, three letters begin too many words to look them all up. */
const LARGE = 5000;

export interface Hit {
  id: number;
  /** 0 for a whole name, 1 for words of a name, 2 for words anywhere. */
  tier: number;
  /** Lower is better. */
  rank: number;
}

export function bestFirst(a: Omit<Hit, "id">, b: Omit<Hit, "id">): number {
  return a.tier - b.tier || a.rank - b.rank;
}

export function addText(query: Statements, id: number, names: string[], body: string): void {
  const named = toIndexed(names.join("\n"));
  query("insert into names (rowid, text) values (?, ?)").run(id, named);
  query("insert into words (rowid, text) values (?, ?)").run(id, `${named}\n${toIndexed(body)}`);
}

export function removeText(query: Statements, id: number): void {
  query("delete from names where rowid = ?").run(id);
  query("delete from words where rowid = ?").run(id);
}

/** `seen` is a condition on `hit`, the id of a match, that leaves out what the searcher may not see. */
export function searchText(
  query: Statements,
  terms: string[],
  seen: string,
  values: object,
): { hits: Hit[]; total: number } {
  if (terms.length === 0) return { hits: [], total: 0 };
  const bound = { ...values, ...matchesFor(query, terms) };
  const matches = (table: string, columns = "") =>
    `select +rowid as hit ${columns} from ${table} where ${table} match :${table} and ${seen}`;

  const named = query<{ hit: number; rank: number; text: string }>(
    `${matches("names", ", rank, text")} order by rank limit ${RANKED}`,
  ).all(bound);
  const worded = query<{ hit: number; rank: number }>(
    `${matches("words", ", rank")} order by rowid desc limit ${RANKED}`,
  ).all(bound);

  const hits = new Map<number, Hit>(worded.map(({ hit: id, rank }) => [id, { id, tier: 2, rank }]));
  const whole = squeezed(terms.join(""));
  for (const { hit: id, rank, text } of named)
    hits.set(id, { id, tier: text.split("\n").some((name) => squeezed(name) === whole) ? 0 : 1, rank });

  const all =
    bound.names === bound.words ? matches("words") : `${matches("words")} union ${matches("names")}`;
  const capped = named.length === RANKED || worded.length === RANKED;
  const total = capped ? query<{ n: number }>(`select count(*) as n from (${all})`).get(bound)?.n : undefined;
  return { hits: [...hits.values()].sort(bestFirst), total: total ?? hits.size };
}

/** A subquery of every id that `searchText` would find, with the values for it. */
export function everyMatch(query: Statements, terms: string[]): [sql: string, values: object] {
  return [
    "select rowid from words where words match :words union select rowid from names where names match :names",
    matchesFor(query, terms),
  ];
}

function matchesFor(query: Statements, terms: string[]) {
  return { names: terms.map((term) => `${phrase(term)}*`).join(" "), words: matchInBodies(query, terms) };
}

/** The ids that hold one exact term, up to a limit. */
export function holdersOf(
  query: Statements,
  table: "names" | "words",
  term: string,
  limit: number,
): number[] {
  return query<{ id: number }>(`select rowid as id from ${table} where ${table} match ? limit +?`)
    .all(phrase(term), limit)
    .map(({ id }) => id);
}

/** A term also finds the words that start with it, unless it is very short or is itself a common word. */
function matchInBodies(query: Statements, terms: string[]): string {
  const isLarge = () => query(`select 1 from names_docsize limit 1 offset ${LARGE}`).get() !== undefined;
  const isPrefix = (term: string) =>
    (term.length > 3 || (term.length === 3 && !isLarge())) &&
    holdersOf(query, "words", term, RANKED).length < RANKED;
  return terms.map((term) => phrase(term) + (isPrefix(term) ? "*" : "")).join(" ");
}

/** Quoted, and with only letters and digits inside, so that nothing that is typed can be syntax. */
function phrase(term: string): string {
  return `"${toIndexed(term).replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")}"`;
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
