import { readdirSync } from "node:fs";
import type { Note } from "@/lib/domain/notes/note";
import { isNotePath } from "@/lib/domain/work/note-ref";
import { locate, type Place } from "./paths";
import { readNote } from "./read-note";
import { type Entry, walk } from "./walk";

export type Found = { path: string } & ({ note: Note; file: string } | { problem: string });

export function isInVault(place: Place, vaultPath: string): boolean {
  return locate(place, vaultPath) !== undefined;
}

/** The notes at and below these paths, straight from the disk, each read only when it is asked for. */
export function* notesBelow(place: Place, scopes: string[]): Generator<Found> {
  // The walk passes over a root that it may not list, which must not look like an empty vault.
  readdirSync(place.root);
  const entries = new Map<string, Entry>();
  walk(place, scopes, (entry) => entries.set(entry.path, entry));
  for (const entry of [...entries.values()].sort((a, b) => (a.path < b.path ? -1 : 1))) {
    if ("problem" in entry) yield entry;
    else if (isNotePath(entry.path))
      yield { path: entry.path, file: entry.file, note: readNote(entry.path, entry.file, entry.stats) };
  }
}
