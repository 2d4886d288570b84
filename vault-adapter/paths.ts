import { accessSync, constants, existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import path from "node:path";

/** Where a vault is, and the folders outside it that the owner lets its symbolic links lead to. */
export interface Place {
  root: string;
  linkTargets: string[];
}

export interface Located {
  file: string;
  stats: Stats;
}

/** The real file or folder behind a vault path, or nothing if there is none that Docket may read. */
export function locate(place: Place, vaultPath: string): Located | undefined {
  try {
    const names = vaultPath.split("/").filter(Boolean);
    if (names.some(isDotted)) return undefined;
    const named = names.reduce(child, place.root);
    // Asked first, since a missing file would otherwise cost an exception.
    if (!existsSync(named)) return undefined;
    const file = realpathSync.native(named);
    return isAllowed(place, file) ? { file, stats: statSync(file) } : undefined;
  } catch {
    return undefined;
  }
}

/** Judged after following links, so that a link leads neither out of the vault nor into a dot folder. */
export function isAllowed({ root, linkTargets }: Place, realFile: string): boolean {
  return [root, ...linkTargets].some((folder) => {
    // What a real path starts with is real itself.
    const real = realFile.startsWith(folder + path.sep) ? folder : realOrNearest(folder);
    return !path.relative(real, realFile).split(path.sep).some(isDotted);
  });
}

export function isDotted(name: string): boolean {
  return name.startsWith(".");
}

/** Paths are kept composed, while a name on disk may be decomposed. */
function child(folder: string, name: string): string {
  const direct = path.join(folder, name);
  if (name === name.normalize("NFD") || existsSync(direct)) return direct;
  return path.join(folder, readdirSync(folder).find((entry) => entry.normalize("NFC") === name) ?? name);
}

/** The way from a folder to something inside it, links followed; nothing if it is outside. */
export function pathWithin(folder: string, candidate: string): string | undefined {
  const relative = path.relative(realOrNearest(folder), realOrNearest(candidate));
  return relative.split(path.sep)[0] === ".." ? undefined : relative;
}

function realOrNearest(file: string): string {
  if (existsSync(file)) return realpathSync.native(file);
  return path.join(realOrNearest(path.dirname(file)), path.basename(file));
}

export function isReadableFolder(folder: string): boolean {
  try {
    // The trailing dot makes a plain file fail too.
    accessSync(`${folder}/.`, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
