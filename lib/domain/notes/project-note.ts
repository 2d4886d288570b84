import { detectEntityKind } from "../intake/entity";
import type { VaultFolderLayout } from "./layout";
import type { Note } from "./note";
import { getNoteType } from "./properties";
import { isInFolder } from "./resolve";

/**
 * Whether a note is about a project: its type is "project", or it is in the projects folder and is not a person,
 * organisation or source. `folders` is called only when needed, because it reads the disk.
 */
export function isProjectNote({ path, properties }: Note, folders: () => VaultFolderLayout): boolean {
  const type = getNoteType(properties);
  if (type === "project") return true;
  if (type === "source" || detectEntityKind(properties) !== undefined) return false;
  const { projects, people, sources } = folders();
  return isInFolder(path, projects) && !isInFolder(path, people) && !isInFolder(path, sources);
}
