import { entityFromNote } from "@/lib/domain/intake/entity";
import type { Entity } from "@/lib/domain/intake/planner-context";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { newestWithAnyTerm } from "@/lib/search/full-text";
import type { NoteFilter } from "../vault";
import type { IndexView } from "./visibility";

/** How many of a word's or a link's newest matches are looked at. Most are source notes, which gather for ever. */
const MAX_MATCHES = { names: 1000, words: 100, links: 1000 };

const inAnyFolder = (folders: string[]) =>
  `(${folders.map((_, at) => `(path > :folder${at} || '/' and path < :folder${at} || '0')`).join(" or ")})`;
const bindFolders = (folders: string[]) =>
  Object.fromEntries(folders.map((folder, at) => [`folder${at}`, folder]));

export function queryNotesInFolders(
  { query, visible }: IndexView,
  folders: string[],
  { named, holding, linkingTo }: NoteFilter,
  limit: number,
): string[] {
  const table = named ? "names" : "words";
  const words = named ?? holding;
  const { subquery, ...values } = words
    ? newestWithAnyTerm(table, words, MAX_MATCHES[table])
    : {
        subquery:
          linkingTo &&
          `select source from mentions where name = :name order by source desc limit ${MAX_MATCHES.links}`,
        name: fileNameLookupKey(linkingTo ?? ""),
      };
  return query<string>(
    `select path from files ${subquery ? `not indexed where id in (${subquery}) and` : "where"}
    +is_note and ${inAnyFolder(folders)} and ${visible} order by +modified_at desc limit +:limit`,
  )
    .pluck()
    .all({ ...values, ...bindFolders(folders), limit });
}

export function queryHiddenNotesInFolders({ query, visible }: IndexView, folders: string[]): Entity[] {
  return query<{ path: string; properties: string }>(
    `select path, facts -> 'properties' as properties from files cross join contents using (id)
    where ${inAnyFolder(folders)} and not ${visible}`,
  )
    .all(bindFolders(folders))
    .map(({ path, properties }) => entityFromNote(path, JSON.parse(properties) as Record<string, unknown>));
}
