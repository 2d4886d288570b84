import { accept, type Decision, refuse, type RefusedDecision, refuseField } from "../decision";

export interface NoteRef {
  path: string;
  heading?: string;
}

const NOTE_PATH_HINT = 'Give the path from the top of the vault, such as "Projects/Kitchen.md".';

/** Validates a note's path, and returns the normalised form under which it is stored, ending in `.md`. */
export function parseNotePath(typed: string): Decision<string> {
  const path = parseVaultPath(typed);
  return path.ok && !isNotePath(path.value) ? accept(`${path.value}.md`) : path;
}

export function parseVaultPath(typed: string): Decision<string> {
  const path = typed.normalize("NFC").replace(/^(\.\/)+/, "");
  const names = path.split("/");
  const refusePath = (detail: string) => refuseField("path", detail, NOTE_PATH_HINT);
  if (path.startsWith("/") || names.includes(".."))
    return refusePath("A note's path must stay inside the vault.");
  if (names.some((name) => name === "" || /[\\\p{Cc}]/u.test(name)))
    return refusePath("A note's path cannot hold an empty name, a backslash or a control character.");
  if (names.some((name) => name.startsWith(".")))
    return refusePath("Docket does not read files or folders whose name starts with a dot.");
  return accept(path);
}

/** Splits `Folder/Note.md#Heading`, the form that note evidence uses, into a path and a heading. */
export function splitNotePathAndHeading(location: string): NoteRef {
  const [, path = "", heading] =
    /^(.*?\.md)#(.*)$/is.exec(location) ?? /^(.*\.md|[^#]*)(?:#(.*))?$/is.exec(location) ?? [];
  return heading ? { path, heading } : { path };
}

export function noteNameFromPath(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
}

export function isNotePath(path: string): boolean {
  return /\.md$/i.test(path);
}

export function refuseMissingNote(path: string): RefusedDecision {
  return refuse(
    "not_found",
    `The vault has no note "${path}".`,
    "It may have been moved, or be in a folder that Docket cannot read. Search for it by name.",
  );
}
