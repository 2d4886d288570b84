import { openAsBlob, readdirSync } from "node:fs";
import path from "node:path";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import {
  type FolderSensitivityRules,
  maySeeNoteAtPath,
  FULL_VISIBILITY,
  effectiveNoteSensitivity,
  type Visibility,
} from "@/lib/domain/grants/visibility";
import { resolveVaultFolders } from "@/lib/domain/notes/layout";
import type { Note } from "@/lib/domain/notes/note";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { maxOnScale, keysOf, isDeepEqual } from "@/lib/domain/values";
import { isNotePath, parseNotePath } from "@/lib/domain/work/note-ref";
import type { IndexerOptions } from "./index/indexer";
import { type VaultIndexListener, LiveVaultIndex } from "./index/live-index";
import {
  queryBacklinks,
  countNotesAndProblems,
  queryDatedEntries,
  queryEntityNotes,
  queryPathByFingerprint,
  queryNoteFingerprint,
  queryNoteSensitivity,
  queryNotesMentioning,
  queryNotesByName,
  queryFilesInFolder,
  queryLinkCandidates,
  searchNoteIndex,
} from "./index/queries";
import { queryLikelyMovedPaths } from "./index/moves";
import { buildFileVisibilitySql, withPathsHidden } from "./index/visibility";
import { isReadableFolder, resolveVaultPath, relativePathIfInside, type VaultLocation } from "./paths";
import { readNoteFile } from "./read-note";
import { fileChangeStamp } from "./stats";
import type { Vault } from "./vault";
import { checkNoteEdit } from "./write/files";

/**
 * Raised sensitivities, by note path, that already apply although the note's file and the index do not show them yet.
 */
export type PendingNoteSensitivities = ReadonlyMap<string, Sensitivity>;

export interface VaultHandle {
  vault: Vault;
  place: VaultLocation;
  setPendingSensitivities(levels: PendingNoteSensitivities): void;
  close(): Promise<unknown>;
}

/** The most characters of parsed notes that the cache holds in total. */
const MAX_CACHED_CHARACTERS = 8_000_000;
const MAX_CACHED_VIEWS = 256;

export function openVault(
  setup: IndexerOptions,
  events: VaultIndexListener,
  previous: Promise<unknown>,
): VaultHandle {
  const { place } = setup;
  const read = createCachedNoteReader(place);
  const views = new Map<string, Vault>();
  let withheld: PendingNoteSensitivities = new Map();
  /**
   * The current sensitivities of notes whose changes the index could not store, since a change may have raised one.
   */
  let unstored: [string, Sensitivity][] = [];
  const onBehind = (paths: string[]) => {
    unstored = paths.map((file) => [file, read(file)?.sensitivity ?? "highly_restricted"]);
    views.clear();
  };
  const index = new LiveVaultIndex(setup, { ...events, onBehind }, previous);

  function seenBy(visibility: Visibility, rules: FolderSensitivityRules): Vault {
    const key = JSON.stringify([visibility, rules]);
    if (views.size > MAX_CACHED_VIEWS) views.clear();
    const vault = views.get(key) ?? viewOf(visibility, rules);
    views.set(key, vault);
    return vault;
  }

  function viewOf(visibility: Visibility, rules: FolderSensitivityRules): Vault {
    const unseen = [...withheld, ...unstored].flatMap(([file, level]) =>
      maySeeNoteAtPath({ visibility }, file, level) ? [] : file,
    );
    const seen = withPathsHidden(buildFileVisibilitySql(visibility, rules), unseen);
    const byPath = keysOf(rules).length > 0 || visibility.flat().some(({ targets }) => targets.folders);
    const sensitivityOf = (file: string, own?: Sensitivity) => {
      // Both the given path and its real path are checked, so that a symbolic link cannot bypass a folder's rule.
      const paths = [file, (byPath && relativePathIfInside(place.root, path.join(place.root, file))) || file];
      const level = maxOnScale(
        SENSITIVITIES,
        withheld.get(file) ?? "normal",
        ...paths.map((at) => effectiveNoteSensitivity(rules, at, own)),
      );
      return paths.every((at) => maySeeNoteAtPath({ visibility }, at, level)) ? level : undefined;
    };
    const isIndexed = () => index.isComplete && index.progress === null;
    const vault: Vault = {
      withVisibility: seenBy,
      sensitivityOf,
      isIndexed,
      isAvailable: () => index.isAvailable(),
      status() {
        const { progress, watched } = index;
        const counts = index.queryOrDefault((query) => countNotesAndProblems(query, seen), {
          notes: 0,
          problems: 0,
        });
        return {
          state: index.isAvailable() ? (isIndexed() ? "ready" : "indexing") : "unavailable",
          ...counts,
          progress,
          watched,
        };
      },
      folders: (chosen) =>
        resolveVaultFolders(isReadableFolder(place.root) ? readdirSync(place.root) : [], chosen),

      read(file) {
        const note = read(file);
        const sensitivity = note && sensitivityOf(file, note.sensitivity);
        return note && sensitivity && { ...note, sensitivity };
      },
      async attachment(file) {
        const found = resolveVaultPath(place, file);
        if (!found?.stats.isFile() || isNotePath(found.file) || !sensitivityOf(file)) return undefined;
        return openAsBlob(found.file).then(
          (blob) => new File([blob], path.basename(file)),
          () => undefined,
        );
      },
      toVaultPath: (file) => relativePathIfInside(place.root, file)?.normalize("NFC"),
      hasFolder: (folder) => resolveVaultPath(place, folder)?.stats.isDirectory() ?? false,
      folderChangedAt: (file) =>
        (
          resolveVaultPath(place, parentFolderOf(file)) ?? resolveVaultPath(place, "")
        )?.stats.mtime.toISOString(),
      obsidianUrl: (file) => `obsidian://open?path=${encodeURIComponent(path.join(place.root, file))}`,
      checkEdit: (file, edit) => checkNoteEdit(place, file, edit),

      resolve(target, source) {
        const [known] = index.queryOrDefault((query) => queryLinkCandidates(query, seen, target, source), []);
        if (known !== undefined) return known;
        // A note that is not indexed yet can still be found by its full path, or in the folder of the linking note.
        const guesses = [target, path.join(parentFolderOf(source), target)].map(parseNotePath);
        return guesses.flatMap((guess) => (guess.ok ? [guess.value] : [])).find((guess) => vault.read(guess));
      },
      backlinks: (file, limit) =>
        index.queryOrDefault((query) => queryBacklinks(query, seen, file, limit), { items: [], total: 0 }),
      search: (terms) =>
        index.queryOrDefault((query) => searchNoteIndex(query, seen, terms), { hits: [], total: 0 }),
      findByName: (typed, page) =>
        index.queryOrDefault((query) => queryNotesByName(query, seen, typed, page), { items: [], total: 0 }),
      findMentions: (terms, tags) =>
        index.queryOrDefault((query) => queryNotesMentioning(query, seen, terms, tags), []),
      entities: (folder) => index.queryOrDefault((query) => queryEntityNotes(query, seen, folder), []),
      filesIn: (folder) => index.queryOrDefault((query) => queryFilesInFolder(query, seen, folder), []),
      listDated: (question) =>
        index.queryOrDefault((query) => queryDatedEntries(query, seen, question), { items: [], total: 0 }),
      fingerprint: (file) => index.queryOrDefault((query) => queryNoteFingerprint(query, file), undefined),
      indexedSensitivityOf: (file) =>
        index.queryOrDefault((query) => queryNoteSensitivity(query, file), undefined),
      findByFingerprint: (fingerprint) =>
        index.queryOrDefault((query) => queryPathByFingerprint(query, fingerprint), undefined),
      suggestMovedPaths: (file) =>
        index.queryOrDefault((query) => queryLikelyMovedPaths(query, seen, file), []),
      check: (cards) => index.check(cards),
      refresh: (paths) => index.refresh(paths),
    };

    return vault;
  }

  return {
    vault: seenBy(FULL_VISIBILITY, {}),
    place,
    setPendingSensitivities(levels) {
      if (!isDeepEqual([...levels], [...withheld])) views.clear();
      withheld = levels;
    },
    close: () => index.close(),
  };
}

/**
 * Returns a function that reads notes through a cache. Each call checks the file, and parses it again only if it has
 * changed.
 */
function createCachedNoteReader(place: VaultLocation): (vaultPath: string) => Note | undefined {
  const kept = new Map<string, { stamp: number; note: Note }>();
  let size = 0;
  return (vaultPath) => {
    const found = resolveVaultPath(place, vaultPath);
    if (!found?.stats.isFile() || !isNotePath(found.file)) return undefined;
    const stamp = fileChangeStamp(found.stats);
    const known = kept.get(vaultPath);
    if (known?.stamp === stamp) return known.note;

    const note = readNoteFile(vaultPath, found.file, found.stats);
    size += note.body.length + 1000;
    if (size > MAX_CACHED_CHARACTERS) {
      kept.clear();
      size = note.body.length;
    }
    // A file that was saved just now is not cached, because a second save could have the same timestamps and go
    // unnoticed.
    if (Date.now() - found.stats.ctimeMs > 50) kept.set(vaultPath, { stamp, note });
    return note;
  };
}
