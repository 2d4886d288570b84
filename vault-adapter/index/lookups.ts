import { type DatedQuestion, isTemplatePath } from "@/lib/domain/notes/dated";
import type { Fingerprint } from "@/lib/domain/notes/note";
import { candidatesFor, nameKey } from "@/lib/domain/notes/resolve";
import { entityOf } from "@/lib/domain/routing/entity";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Found, Mentions } from "@/lib/domain/search/found";
import { snippetOf } from "@/lib/domain/search/snippet";
import { fold } from "@/lib/domain/search/terms";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Statements } from "@/lib/search/cache-file";
import { holdersOf, searchText } from "@/lib/search/full-text";
import type { Backlinks, DatedPage } from "../vault";
import { tagKey } from "./schema";
import type { Seen } from "./seen";

// Questions to the index. `seen` leaves out what the asker may not see.

export function resolveIn(query: Statements, seen: Seen, target: string, source: string): string[] {
  return candidatesFor(target, source, namesakesIn(query, seen, target));
}

function namesakesIn(query: Statements, seen: Seen, name: string): string[] {
  return query<string>(`select path from files where name = ? and name <> '' and ${seen.visible}`)
    .pluck()
    .all(nameKey(name));
}

/** The notes that link to a file, the most recently changed first. */
export function backlinksIn(query: Statements, seen: Seen, file: string, limit: number): Backlinks {
  const values = { name: nameKey(file), file };
  const namesakes = namesakesIn(query, seen, file);
  const from = `from mentions where name = :name and source not in (select id from files where ${seen.hidden} union all select id from files where path = :file)`;
  // With one file of the name and no folder in any link, every mention means it, and a hub's need not all be read.
  const isPlain =
    namesakes.length === 1 &&
    !query(`select 1 from mentions where name = :name and instr(target, '/')`).get(values);
  const sources = query<{ id: number; path: string; target: string }>(
    `select source as id, (select path from files where id = source) as path, target ${from} order by source desc limit +:most`,
  )
    .all({ ...values, most: isPlain ? limit * 4 : -1 })
    .filter(({ path, target }) => candidatesFor(target, path, namesakes)[0] === file);

  const each = [...new Map(sources.map((source) => [source.id, source])).values()];
  const counted =
    isPlain && each.length >= limit
      ? query<number>(`select count(distinct source) ${from}`).pluck().get(values)
      : undefined;
  return {
    items: each.slice(0, limit).map(({ id, path, target }) => ({
      path,
      snippet: snippetOf(bodyOf(query, id), [`[[${fold(target)}`]),
    })),
    total: counted ?? each.length,
  };
}

export function searchIn(query: Statements, seen: Seen, terms: string[]): Found {
  const { hits, total } = searchText(
    query,
    terms,
    `hit not in (select id from files where ${seen.hidden})`,
    {},
  );
  const show = (id: number) => {
    const path = pathOf(query, id);
    return {
      kind: "note" as const,
      path,
      title: noteName(path),
      snippet: snippetOf(bodyOf(query, id), terms),
    };
  };
  return { total, hits: hits.map((hit) => ({ ...hit, show: () => show(hit.id) })) };
}

/** By any part of the path or an alias: whole names first, then names that start so, then the shortest. */
export function namedIn(
  query: Statements,
  seen: Seen,
  typed: string,
  { limit, offset }: { limit: number; offset: number },
) {
  const wanted = fold(typed).replace(/\.md$/, "");
  const words = wanted.split(/\s+/).filter(Boolean).slice(0, 8);
  // The letters may be anywhere in a name, so every name is read, from an index that holds nothing else.
  const from = `from files ${words.length > 0 ? "indexed by files_labels" : ""}
    where is_note ${"and instr(labels, ?) ".repeat(words.length)} and ${seen.visible}`;
  const starts = (end: string) =>
    `instr('/' || replace(labels, char(10), char(10) || '/') || char(10), '/' || :wanted || ${end}) = 0`;
  const order = wanted ? `${starts("char(10)")}, ${starts("''")}, length(path), path` : "modified_at desc";
  const page = query<{ path: string; modifiedAt: string }>(
    `select path, modified_at as modifiedAt ${from} order by ${order} limit +:limit offset +:offset`,
  );
  const items = page.all(...words, { wanted, limit, offset });
  if (words.length === 0) return { items, total: notesIn(query, seen) };
  const isLast = items.length > 0 ? items.length < limit : offset === 0;
  return { items, total: isLast ? offset + items.length : countOf(query, from, ...words) };
}

function countOf(query: Statements, from: string, ...values: string[]): number {
  return query<number>(`select count(*) ${from}`).pluck().get(values) ?? 0;
}

function notesIn(query: Statements, seen: Seen): number {
  const all = query<number>("select notes from tally").pluck().get() ?? 0;
  return all - countOf(query, `from files where +is_note and ${seen.hidden}`);
}

/** A word that is in more notes than this says nothing about any of them. */
const COMMON = 300;

export function mentioningIn(query: Statements, seen: Seen, terms: string[], tags: string[]): Mentions[] {
  const tagged = (tag: string) =>
    query<number>("select source from mentions where name = ? limit +?")
      .pluck()
      .all(tagKey(tag), COMMON + 1);
  const lists = [
    ...terms.map((term) => ({
      term,
      ids: holdersOf(query, "words", term, COMMON + 1),
      named: holdersOf(query, "names", term, COMMON + 1),
    })),
    ...tags.map((tag) => ({ term: `#${tag}`, ids: [], named: tagged(tag) })),
  ];
  const visible = query<string>(
    `select path from files where ${seen.visible} and id in (select value from json_each(?))`,
  ).pluck();
  const paths = (ids: number[]) => (ids.length > COMMON ? [] : visible.all(JSON.stringify(ids)));
  return lists.map(({ term, ids, named }) => ({ term, anywhere: paths(ids), byName: paths(named) }));
}

const IN_FOLDER = "path > :folder || '/' and path < :folder || '0'";

export function filesWithin(query: Statements, seen: Seen, folder: string): string[] {
  // A folder that could not be entered has no name.
  return query<string>(
    `select path from files where ${IN_FOLDER} and +name <> '' and ${seen.visible} order by path`,
  )
    .pluck()
    .all({ folder });
}

export function entitiesIn(query: Statements, seen: Seen, folder: string): Entity[] {
  return query<{ path: string; properties: string }>(
    `select path, facts -> 'properties' as properties from files join contents using (id)
    where id in (select id from files where is_entity union select id from files where is_note and ${IN_FOLDER})
    and ${seen.visible} and not facts ->> 'isTemplate'`,
  )
    .all({ folder })
    .filter(({ path }) => !isTemplatePath(path))
    .map(({ path, properties }) => entityOf(path, JSON.parse(properties) as Record<string, unknown>));
}

/** The earliest first. */
export function datedWithin(
  query: Statements,
  seen: Seen,
  { except = [], limit = -1, ...asked }: DatedQuestion,
): DatedPage {
  // With `not in`, SQLite would read the whole list for each line that is not on it, in search of a null.
  const from = `from dated where kind = :kind and field = :field and day between :from and :to
    and source not in (select id from files where ${seen.hidden})
    ${except.length > 0 ? "and ((source, text) in (select files.id, value ->> 1 from json_each(:except) cross join files on files.path = value ->> 0)) is not true" : ""}`;
  const values = { ...asked, except: JSON.stringify(except), limit };
  const items = query<DatedPage["items"][number]>(
    `select kind, field, day, line, text, (select path from files where id = source) as path ${from} order by day limit +:limit`,
  ).all(values);
  const total =
    items.length === limit ? query<number>(`select count(*) ${from}`).pluck().get(values) : undefined;
  return { items, total: total ?? items.length };
}

export function fingerprintIn(query: Statements, file: string): Fingerprint | undefined {
  // A note with a twin cannot be recognised by its content.
  return query<Fingerprint>(
    `select identity, iif((select count(*) from files twin where twin.digest = files.digest) = 1, digest, null) as digest
     from files where path = ? and is_note`,
  ).get(file);
}

export function findIn(query: Statements, fingerprint: Fingerprint): string | undefined {
  const only = (column: keyof Fingerprint) => {
    const paths = query<string>(`select path from files where ${column} = ? limit 2`)
      .pluck()
      .all(fingerprint[column]);
    return paths.length === 1 ? paths[0] : undefined;
  };
  return only("identity") ?? only("digest");
}

export function countsIn(query: Statements, seen: Seen): { notes: number; problems: number } {
  const problems = countOf(query, `from files where problem is not null and ${seen.visible}`);
  return { notes: notesIn(query, seen), problems };
}

function pathOf(query: Statements, id: number): string {
  return query<string>("select path from files where id = ?").pluck().get(id) ?? "";
}

/** Enough for a snippet, however long the note. */
function bodyOf(query: Statements, id: number): string {
  return query<string>("select substr(body, 1, 100000) from contents where id = ?").pluck().get(id) ?? "";
}
