import { detectEntityKind } from "../intake/entity";
import type { VaultFolderLayout } from "./layout";
import type { Note } from "./note";
import { getNoteType } from "./properties";
import { isInFolder } from "./resolve";

type NoteFacts = Pick<Note, "path" | "properties">;

/**
 * Whether a note is about a project: its type is "project", or it is in the projects folder and is not a person,
 * organisation or source. `folders` is called only when needed, because it reads the disk.
 */
export function isProjectNote(note: NoteFacts, folders: () => VaultFolderLayout): boolean {
  return isNoteOfKind("project", note, folders);
}

/** Whether a note is about a project or an area. */
export function isTopicNote(note: NoteFacts, folders: () => VaultFolderLayout): boolean {
  return isNoteOfKind("project", note, folders) || isNoteOfKind("area", note, folders);
}

function isNoteOfKind(
  kind: "project" | "area",
  { path, properties }: NoteFacts,
  folders: () => VaultFolderLayout,
): boolean {
  const type = getNoteType(properties);
  if (type === kind) return true;
  if (type === "source" || detectEntityKind(properties) !== undefined) return false;
  const { [`${kind}s` as const]: home, people, sources } = folders();
  return isInFolder(path, home) && !isInFolder(path, people) && !isInFolder(path, sources);
}
