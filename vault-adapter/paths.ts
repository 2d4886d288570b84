import { accessSync, constants, existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "@/lib/domain/try";

/** A vault's root folder, and the outside folders that the owner allows its symbolic links to point to. */
export interface VaultLocation {
  root: string;
  linkTargets: string[];
}

export interface ResolvedFile {
  file: string;
  stats: Stats;
}

/**
 * Resolves a vault path to the real file or folder. Returns undefined if it does not exist or Docket may not read it.
 */
export function resolveVaultPath(place: VaultLocation, vaultPath: string): ResolvedFile | undefined {
  return tryOrUndefined(() => {
    const names = vaultPath.split("/").filter(Boolean);
    if (names.some(startsWithDot)) return undefined;
    const named = names.reduce(joinMatchingUnicodeForm, place.root);
    // Existence is checked first, because the exception that a missing file would cause is slow.
    if (!existsSync(named)) return undefined;
    const file = realpathSync.native(named);
    return isAllowedVaultFile(place, file) ? { file, stats: statSync(file) } : undefined;
  });
}

/**
 * Returns whether a real path, with links resolved, is inside the vault or an allowed link target, and not in a dot
 * folder.
 */
export function isAllowedVaultFile({ root, linkTargets }: VaultLocation, realFile: string): boolean {
  return [root, ...linkTargets].some((folder) => {
    // If the real file's path starts with this folder, the folder's path is already real and need not be resolved.
    const real = realFile.startsWith(folder + path.sep) ? folder : resolveExistingPart(folder);
    return !path.relative(real, realFile).split(path.sep).some(startsWithDot);
  });
}

export function startsWithDot(name: string): boolean {
  return name.startsWith(".");
}

/**
 * Joins a name to a folder, using the Unicode form found on disk. Vault paths are NFC, but file names on disk may be
 * NFD.
 */
function joinMatchingUnicodeForm(folder: string, name: string): string {
  const direct = path.join(folder, name);
  if (name === name.normalize("NFD") || existsSync(direct)) return direct;
  return path.join(folder, readdirSync(folder).find((entry) => entry.normalize("NFC") === name) ?? name);
}

/**
 * Returns a path relative to a folder, after resolving symbolic links. Returns undefined if the path is outside the
 * folder.
 */
export function relativePathIfInside(folder: string, candidate: string): string | undefined {
  const relative = path.relative(resolveExistingPart(folder), resolveExistingPart(candidate));
  return relative.split(path.sep)[0] === ".." ? undefined : relative;
}

export function isPathInside(folder: string, candidate: string): boolean {
  return relativePathIfInside(folder, candidate) !== undefined;
}

function resolveExistingPart(file: string): string {
  if (existsSync(file)) return realpathSync.native(file);
  return path.join(resolveExistingPart(path.dirname(file)), path.basename(file));
}

export function isReadableFolder(folder: string): boolean {
  try {
    // The trailing "/." makes the check fail for a file that is not a folder.
    accessSync(`${folder}/.`, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
