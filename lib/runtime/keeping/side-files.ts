import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { filesIn, writePrivate } from "../files";
import { type Home, homeAt } from "../home";

/** What the ledger refers to, or the owner made, and is kept in the home folder as files. */
const SIDE_FOLDERS = ["evidence", "noteVersions", "texts", "outbox", "fixtures", "skills"] as const;
/** Named by their content, and so never out of date. */
const LASTING = ["evidence", "noteVersions"];

/** Beside the backups, laid out like a home folder. */
export function sideFilesBeside(backupFolder: string): Home {
  return homeAt(path.join(backupFolder, "files"));
}

/** Relative to the home folder. */
export function sideFiles(home: Home): string[] {
  return SIDE_FOLDERS.flatMap((name) => filesIn(home[name]))
    .map((file) => path.relative(home.folder, file))
    .sort();
}

/** Nothing for a path that would lead anywhere else. */
export function sideFileIn(home: Home, relative: string): string | undefined {
  const file = path.resolve(home.folder, relative);
  return SIDE_FOLDERS.some((name) => file.startsWith(home[name] + path.sep)) ? file : undefined;
}

/** Nothing if it has gone, as a queued text does once it is written. */
export function bytesIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export function copyMissingSideFiles(from: Home, to: Home): void {
  for (const relative of sideFiles(from)) {
    const target = path.join(to.folder, relative);
    const bytes = existsSync(target) ? undefined : bytesIfThere(path.join(from.folder, relative));
    if (bytes) writePrivate(target, bytes);
  }
}

/** What has changed or gone at home is not kept for ever beside the backups. */
export function mirrorSideFiles(home: Home, mirror: Home): void {
  for (const name of SIDE_FOLDERS.filter((folder) => !LASTING.includes(folder)))
    for (const file of filesIn(mirror[name]))
      if (
        !bytesIfThere(path.join(home.folder, path.relative(mirror.folder, file)))?.equals(readFileSync(file))
      )
        rmSync(file);
  copyMissingSideFiles(home, mirror);
}
