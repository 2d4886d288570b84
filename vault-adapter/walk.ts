import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { describeFileError, fileChangeStamp, isSystemError } from "./disk";
import {
  isAllowedVaultFile,
  startsWithDot,
  resolveVaultPath,
  type ResolvedFile,
  type VaultLocation,
  isPathInside,
} from "./paths";

/** One result of walking the vault: a file with its stats, or a path that was skipped with the reason. */
export type VaultWalkEntry = { path: string } & (ResolvedFile | { problem: string });

/** Calls `visit` for every file at or under the given vault paths. The empty path means the whole vault. */
export function walkVault(
  place: VaultLocation,
  scopes: string[],
  visit: (entry: VaultWalkEntry) => void,
): void {
  const enter = (folder: string, prefix: string, above: string[], only?: Set<string>) => {
    let names: Dirent[];
    try {
      names = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      visit({
        path: prefix.slice(0, -1),
        problem: `This folder could not be read: ${describeFileError(error)}.`,
      });
      return;
    }
    for (const entry of names) {
      const name = entry.name.normalize("NFC");
      if (startsWithDot(name) || only?.has(name) === false) continue;
      // Linux can hold two names that differ only in Unicode form. Only the NFC one is visited, since vault paths
      // resolve to it.
      if (name !== entry.name && names.some((other) => other.name === name)) continue;
      const found = statEntry(place, prefix + name, `${folder}/${entry.name}`, entry, above);
      if (found && "stats" in found && found.stats.isDirectory())
        enter(found.file, `${found.path}/`, [...above, found.file]);
      else if (found) visit(found);
    }
  };

  // Each path is found by listing its parent, so that its current spelling is used even on a case-insensitive disk.
  for (const [parent, names] of groupByParent(scopes)) {
    const folder = resolveVaultPath(place, parent);
    if (folder?.stats.isDirectory())
      enter(folder.file, parent && `${parent}/`, [folder.file], names.has("") ? undefined : names);
  }
}

function groupByParent(scopes: string[]): Map<string, Set<string>> {
  const parents = new Map<string, Set<string>>();
  for (const scope of scopes) {
    const parent = parentFolderOf(scope);
    parents.set(parent, (parents.get(parent) ?? new Set<string>()).add(basename(scope)));
  }
  return parents;
}

function statEntry(
  place: VaultLocation,
  path: string,
  file: string,
  entry: Dirent,
  above: string[],
): VaultWalkEntry | undefined {
  try {
    if (entry.isSymbolicLink()) {
      const target = followSymlink(place, realpathSync.native(file), above);
      return target && { path, ...target };
    }
    const stats = entry.isFile() || entry.isDirectory() ? statSync(file) : undefined;
    return stats && { path, file, stats };
  } catch (error) {
    // The file was deleted after its folder was listed.
    if (!entry.isSymbolicLink() && isSystemError(error) && error.code === "ENOENT") return undefined;
    return { path, problem: `It could not be read: ${describeFileError(error)}.` };
  }
}

function followSymlink(
  place: VaultLocation,
  file: string,
  above: string[],
): ResolvedFile | { problem: string } | undefined {
  if (above.some((folder) => isPathInside(file, folder)))
    return { problem: "It is a link to a folder that holds it, which would go round in a loop." };
  // A link to something inside the vault is skipped, because its target is visited under its own path.
  if (isPathInside(place.root, file)) return undefined;
  if (!isAllowedVaultFile(place, file))
    return { problem: "It is a link that leaves the vault. To follow it, list its target in Settings." };
  const stats = statSync(file);
  return stats.isFile() || stats.isDirectory() ? { file, stats } : undefined;
}

/** Returns a value that changes whenever the entry has to be indexed again. */
export function entryChangeStamp(entry: VaultWalkEntry): string {
  return "stats" in entry ? String(fileChangeStamp(entry.stats)) : entry.problem;
}
