import { readdirSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { isSqliteCorruption, type StatementCache, createStatementCache } from "@/lib/search/cache-file";
import { isReadableFolder, type VaultLocation } from "../paths";
import { type VaultWalkEntry, entryChangeStamp, walkVault } from "../walk";
import { detectMovedNotes, recordRemovedNotes } from "./moves";

export interface VaultIndexProgress {
  done: number;
  total: number;
}

interface Options {
  searchable: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: VaultIndexProgress) => void;
  /** Called with the paths that have changed, before any of them is stored. */
  onFound?: (paths: string[]) => void;
}

/**
 * How many notes are indexed in each transaction. Each commit rewrites much of the index, so small batches are slow.
 */
const NOTES_PER_TRANSACTION = 2000;

/**
 * Updates the index to match the files under these paths, where `""` is the whole vault. Returns the paths that
 * changed.
 */
export async function updateVaultIndex(
  sqlite: Database,
  place: VaultLocation,
  scopes: string[],
  options: Options,
): Promise<string[]> {
  const query = createStatementCache(sqlite);
  const { stale, found } = diffIndexAgainstDisk(query, place, outermostPaths(scopes), new Set(scopes));
  // If the vault's disk has been unmounted, leave the index alone instead of treating every note as deleted.
  if (!isVaultMounted(query, place.root)) return [];
  if (stale.size + found.size === 0) return [];

  // The parser is imported only now, so that starting with an unchanged vault does not load it.
  const { removeFileFromIndex, isAlreadyIndexed, addFileToIndex } = await import("./store");
  for (const [path, entry] of found) {
    if (!stale.has(path) || !isAlreadyIndexed(query, entry)) continue;
    stale.delete(path);
    found.delete(path);
  }
  const changed = [...new Set([...stale.keys(), ...found.keys()])];
  if (changed.length === 0) return [];

  options.onFound?.(changed);

  const now = query("select 1 from root").get() ? Date.now() : 0;
  const arrivalOf = query<number>("select arrived from files where path = ?").pluck();
  const storeAll = sqlite.transaction((entries: VaultWalkEntry[]) => {
    const arrivals = entries.map(({ path }) => arrivalOf.get(path));
    // Rows are removed in ascending id order, since FTS5 flushes to disk whenever it gets a lower id than the last.
    const replaced = entries.flatMap(({ path }) => stale.get(path) ?? []).sort((a, b) => a - b);
    for (const id of replaced) removeFileFromIndex(query, id);
    for (const [at, entry] of entries.entries()) {
      stale.delete(entry.path);
      addFileToIndex(query, entry, options.searchable, arrivals[at] ?? now);
    }
  });
  // Files are added oldest first, so that a higher id means a more recently changed note.
  const fresh = [...found.values()].sort((a, b) => getModifiedMs(a) - getModifiedMs(b));
  for (let done = 0; done < fresh.length; done += NOTES_PER_TRANSACTION) {
    if (fresh.length > NOTES_PER_TRANSACTION) options.onProgress?.({ done, total: fresh.length });
    storeAll(fresh.slice(done, done + NOTES_PER_TRANSACTION));
    await setImmediate();
    if (options.signal?.aborted) return [];
  }

  sqlite.transaction(() => {
    recordRemovedNotes(query, [...stale.values()], now);
    for (const id of stale.values()) removeFileFromIndex(query, id);
    detectMovedNotes(query, now);
    query("replace into root (rowid, identity) values (1, ?)").run(vaultFolderIdentity(place.root));
  })();
  return changed;
}

/**
 * Returns whether the vault's folder is really there. An unmounted disk can leave an empty folder at the same path,
 * which must not be mistaken for a vault whose notes were all deleted.
 */
export function isVaultMounted(query: StatementCache, root: string): boolean {
  try {
    if (!isReadableFolder(root)) return false;
    const known = query<string>("select identity from root").pluck().get();
    return known === undefined || known === vaultFolderIdentity(root) || readdirSync(root).length > 0;
  } catch (error) {
    if (isSqliteCorruption(error)) throw error;
    return false;
  }
}

export function vaultFolderIdentity(root: string): string {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats ? `${stats.dev}:${stats.ino}:${stats.birthtimeMs}` : "";
}

/**
 * Compares the index with the disk, and returns the stale rows and the new or changed files. A file that was named
 * explicitly always counts as changed, since two quick saves can have the same timestamps.
 */
function diffIndexAgainstDisk(
  query: StatementCache,
  place: VaultLocation,
  scopes: string[],
  named: Set<string>,
) {
  const all = "select path, id, stamp from files";
  const select = (scope: string) =>
    query<[path: string, id: number, stamp: string]>(
      scope ? `${all} where path = :scope or (path > :scope || '/' and path < :scope || '0')` : all,
    )
      .raw()
      .all({ scope });
  const known = new Map(scopes.flatMap(select).map((row) => [row[0], row]));
  const found = new Map<string, VaultWalkEntry>();
  walkVault(place, scopes, (entry) => {
    if (known.get(entry.path)?.[2] === entryChangeStamp(entry) && !named.has(entry.path))
      known.delete(entry.path);
    else found.set(entry.path, entry);
  });
  return { stale: new Map([...known.values()].map(([file, id]) => [file, id])), found };
}

function outermostPaths(scopes: string[]): string[] {
  const all = new Set(scopes);
  const isCovered = (scope: string): boolean =>
    scope !== "" && (all.has(parentFolderOf(scope)) || isCovered(parentFolderOf(scope)));
  return [...all].filter((scope) => !isCovered(scope));
}

function getModifiedMs(entry: VaultWalkEntry): number {
  return "stats" in entry ? entry.stats.mtimeMs : 0;
}
