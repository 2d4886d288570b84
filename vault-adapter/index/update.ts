import { readdirSync, statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { folderOf } from "@/lib/domain/notes/resolve";
import { isDamage, type Statements, statementsOf } from "@/lib/search/cache-file";
import { isReadableFolder, type Place } from "../paths";
import { type Entry, stampOfEntry, STAMPS, walk } from "../walk";

export interface Progress {
  done: number;
  total: number;
}

interface Options {
  searchable: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Notes to a transaction. Each commit rewrites much of the index, so small ones cost dearly. */
const BATCH = 2000;

/** Brings the index into line with what is at these paths (`""` is everything), and gives the paths that changed. */
export async function updateIndex(
  sqlite: Database,
  place: Place,
  scopes: string[],
  options: Options,
): Promise<string[]> {
  const query = statementsOf(sqlite);
  if (scopes.every((scope) => scope === "") && isUnchanged(query, place)) return [];
  const { stale, found } = compare(query, place, outermost(scopes), new Set(scopes));
  // A vault that has gone away has not lost its notes.
  if (!isMounted(query, place.root)) return [];
  if (stale.size + found.size === 0) return [];

  // Loaded only now, since a start with nothing changed needs no parser.
  const { forgetFile, isStored, storeEntry } = await import("./store");
  for (const [path, entry] of found) {
    if (!stale.has(path) || !isStored(query, entry)) continue;
    stale.delete(path);
    found.delete(path);
  }
  const changed = [...new Set([...stale.keys(), ...found.keys()])];
  if (changed.length === 0) return [];

  const storeAll = sqlite.transaction((entries: Entry[]) => {
    // In rising order, since the full-text index writes itself out whenever it is given a lower id.
    const replaced = entries.flatMap(({ path }) => stale.get(path) ?? []).sort((a, b) => a - b);
    for (const id of replaced) forgetFile(query, id);
    for (const entry of entries) {
      stale.delete(entry.path);
      storeEntry(query, entry, options.searchable);
    }
  });
  // Oldest first, so that a higher id means a more recent note.
  const fresh = [...found.values()].sort((a, b) => modified(a) - modified(b));
  for (let done = 0; done < fresh.length; done += BATCH) {
    if (fresh.length > BATCH) options.onProgress?.({ done, total: fresh.length });
    storeAll(fresh.slice(done, done + BATCH));
    await breathe();
    if (options.signal?.aborted) return [];
  }

  sqlite.transaction(() => {
    for (const id of stale.values()) forgetFile(query, id);
    query("replace into root (rowid, identity) values (1, ?)").run(rootIdentity(place.root));
  })();
  return changed;
}

/** An unmounted disk can leave an empty folder in its place, which is not the vault emptied. */
export function isMounted(query: Statements | undefined, root: string): boolean {
  try {
    if (!isReadableFolder(root)) return false;
    const known = query?.<{ identity: string }>("select identity from root").get()?.identity;
    return known === undefined || known === rootIdentity(root) || readdirSync(root).length > 0;
  } catch (error) {
    if (isDamage(error)) throw error;
    return false;
  }
}

export function rootIdentity(root: string): string {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}:${stats.birthtimeMs}` : "";
}

/** Most scans find nothing, and can tell so without loading a row. */
function isUnchanged(query: Statements, place: Place): boolean {
  const known = query<number | null>(`select sum(stamp) % ${STAMPS} from files`).pluck().get();
  if (known === null) return false;
  let sum = 0;
  walk(place, [""], (entry) => (sum = (sum + stampOfEntry(entry)) % STAMPS));
  return sum === known;
}

/** A file that was named outright is read again whatever its stamp, since two saves can share one tick of the clock. */
function compare(query: Statements, place: Place, scopes: string[], named: Set<string>) {
  const all = "select path, id, stamp from files";
  const select = (scope: string) =>
    query<[string, number, number]>(
      scope ? `${all} where path = :scope or (path > :scope || '/' and path < :scope || '0')` : all,
    )
      .raw()
      .all({ scope });
  const known = new Map(scopes.flatMap(select).map((row) => [row[0], row]));
  const found = new Map<string, Entry>();
  walk(place, scopes, (entry) => {
    if (known.get(entry.path)?.[2] === stampOfEntry(entry) && !named.has(entry.path))
      known.delete(entry.path);
    else found.set(entry.path, entry);
  });
  return { stale: new Map([...known.values()].map(([file, id]) => [file, id])), found };
}

function outermost(scopes: string[]): string[] {
  const all = new Set(scopes);
  const isCovered = (scope: string): boolean =>
    scope !== "" && (all.has(folderOf(scope)) || isCovered(folderOf(scope)));
  return [...all].filter((scope) => !isCovered(scope));
}

function modified(entry: Entry): number {
  return "stats" in entry ? entry.stats.mtimeMs : 0;
}
