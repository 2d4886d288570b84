import { openAsBlob, readdirSync } from "node:fs";
import path from "node:path";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import {
  type FolderRules,
  maySeeAt,
  SEES_ALL,
  sensitivityAt,
  type Sight,
} from "@/lib/domain/authority/sight";
import { foldersOf } from "@/lib/domain/notes/layout";
import type { Note } from "@/lib/domain/notes/note";
import { folderOf } from "@/lib/domain/notes/resolve";
import { greatest, keysOf } from "@/lib/domain/values";
import { isNotePath, notePath } from "@/lib/domain/work/note-ref";
import type { Setup } from "./index/indexer";
import { type IndexEvents, LiveIndex } from "./index/live-index";
import {
  backlinksIn,
  countsIn,
  datedWithin,
  entitiesIn,
  findIn,
  fingerprintIn,
  mentioningIn,
  namedIn,
  filesWithin,
  resolveIn,
  searchIn,
} from "./index/lookups";
import { seenCondition } from "./index/seen";
import { isReadableFolder, locate, pathWithin, type Place } from "./paths";
import { readNote } from "./read-note";
import { stampOf } from "./stats";
import type { Vault } from "./vault";
import { checkEdit } from "./write/files";

export interface OpenVault {
  vault: Vault;
  place: Place;
  close(): Promise<unknown>;
}

/** Parsed notes are kept up to so many characters in all. */
const KEPT = 8_000_000;
const KEPT_VIEWS = 256;

export function openVault(setup: Setup, events: IndexEvents, previous: Promise<unknown>): OpenVault {
  const { place } = setup;
  const index = new LiveIndex(setup, events, previous);
  const read = noteReader(place);
  const views = new Map<string, Vault>();

  function seenBy(sight: Sight, rules: FolderRules): Vault {
    const key = JSON.stringify([sight, rules]);
    if (views.size > KEPT_VIEWS) views.clear();
    const vault = views.get(key) ?? viewOf(sight, rules);
    views.set(key, vault);
    return vault;
  }

  function viewOf(sight: Sight, rules: FolderRules): Vault {
    const seen = seenCondition(sight, rules);
    const byPath = keysOf(rules).length > 0 || sight.flat().some(({ targets }) => targets.folders);
    const sensitivityOf = (file: string, own?: Sensitivity) => {
      // A symbolic link must not be a way round a folder's rule.
      const paths = [file, (byPath && pathWithin(place.root, path.join(place.root, file))) || file];
      const level = greatest(SENSITIVITIES, "normal", ...paths.map((at) => sensitivityAt(rules, at, own)));
      return paths.every((at) => maySeeAt({ sight }, at, level)) ? level : undefined;
    };
    const isIndexed = () => index.whole && index.progress === null;
    const vault: Vault = {
      seenBy,
      sensitivityOf,
      isIndexed,
      isAvailable: () => index.isAvailable(),
      status() {
        const { progress, watched } = index;
        const counts = index.ask((query) => countsIn(query, seen), { notes: 0, problems: 0 });
        return {
          state: index.isAvailable() ? (isIndexed() ? "ready" : "indexing") : "unavailable",
          ...counts,
          progress,
          watched,
        };
      },
      folders: (chosen) => foldersOf(isReadableFolder(place.root) ? readdirSync(place.root) : [], chosen),

      read(file) {
        const note = read(file);
        const sensitivity = note && sensitivityOf(file, note.sensitivity);
        return note && sensitivity && { ...note, sensitivity };
      },
      async attachment(file) {
        const found = locate(place, file);
        if (!found?.stats.isFile() || isNotePath(found.file) || !sensitivityOf(file)) return undefined;
        return openAsBlob(found.file).then(
          (blob) => new File([blob], path.basename(file)),
          () => undefined,
        );
      },
      pathOf: (file) => pathWithin(place.root, file)?.normalize("NFC"),
      hasFolder: (folder) => locate(place, folder)?.stats.isDirectory() ?? false,
      folderChangedAt: (file) =>
        (locate(place, folderOf(file)) ?? locate(place, ""))?.stats.mtime.toISOString(),
      obsidianUrl: (file) => `obsidian://open?path=${encodeURIComponent(path.join(place.root, file))}`,
      checkEdit: (file, edit) => checkEdit(place, file, edit),

      resolve(target, source) {
        const [known] = index.ask((query) => resolveIn(query, seen, target, source), []);
        if (known !== undefined) return known;
        // A note that is too new for the index is still found by its full path, or beside the source.
        const guesses = [target, path.join(folderOf(source), target)].map(notePath);
        return guesses.flatMap((guess) => (guess.ok ? [guess.value] : [])).find((guess) => vault.read(guess));
      },
      backlinks: (file, limit) =>
        index.ask((query) => backlinksIn(query, seen, file, limit), { items: [], total: 0 }),
      search: (terms) => index.ask((query) => searchIn(query, seen, terms), { hits: [], total: 0 }),
      named: (typed, page) =>
        index.ask((query) => namedIn(query, seen, typed, page), { items: [], total: 0 }),
      mentioning: (terms, tags) => index.ask((query) => mentioningIn(query, seen, terms, tags), []),
      entities: (folder) => index.ask((query) => entitiesIn(query, seen, folder), []),
      filesIn: (folder) => index.ask((query) => filesWithin(query, seen, folder), []),
      dated: (question) => index.ask((query) => datedWithin(query, seen, question), { items: [], total: 0 }),
      fingerprint: (file) => index.ask((query) => fingerprintIn(query, file), undefined),
      find: (fingerprint) => index.ask((query) => findIn(query, fingerprint), undefined),
      check: (cards) => index.check(cards),
      refresh: (paths) => index.refresh(paths),
    };

    return vault;
  }

  return { vault: seenBy(SEES_ALL, {}), place, close: () => index.close() };
}

/** Each call looks at the file, and parses it again only if it has changed. */
function noteReader(place: Place): (vaultPath: string) => Note | undefined {
  const kept = new Map<string, { stamp: number; note: Note }>();
  let size = 0;
  return (vaultPath) => {
    const found = locate(place, vaultPath);
    if (!found?.stats.isFile() || !isNotePath(found.file)) return undefined;
    const stamp = stampOf(found.stats);
    const known = kept.get(vaultPath);
    if (known?.stamp === stamp) return known.note;

    const note = readNote(vaultPath, found.file, found.stats);
    size += note.body.length + 1000;
    if (size > KEPT) {
      kept.clear();
      size = note.body.length;
    }
    // A file that was saved this instant could be saved again under the same stamp.
    if (Date.now() - found.stats.ctimeMs > 50) kept.set(vaultPath, { stamp, note });
    return note;
  };
}
