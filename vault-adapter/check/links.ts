import { isSourceNote } from "@/lib/domain/intake/source-note";
import { TEMPLATE_PLACEHOLDER } from "@/lib/domain/notes/properties";
import { isInFolder, fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { hasHeadingOrBlock } from "@/lib/domain/notes/sections";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { NoteMetadata } from "../index/schema";
import type { VaultCheckContext } from "./check";

export function checkNoteLinks({ path, links, properties }: NoteMetadata, vault: VaultCheckContext): void {
  if (isSourceNote(properties)) return;
  for (const { target, subpath, line } of links) {
    if (TEMPLATE_PLACEHOLDER.test(target + subpath)) continue;
    const [chosen, ...others] = vault.candidates(target, path);
    if (chosen === undefined) {
      if (!isInUnreadableFolder(target, vault))
        vault.report("broken_link", path, line, describeBrokenLink(target, vault));
      continue;
    }
    // A link is not reported as ambiguous if it opens the file of that name in the linking note's own folder.
    if (others.length > 0 && vault.candidates(`./${target}`, path)[0] !== chosen) {
      const rivals = others.slice(0, 3).join('" or "');
      vault.report(
        "ambiguous_link",
        path,
        line,
        `"${target}" opens "${chosen}", but could also mean "${rivals}".`,
      );
    }
    const missing = subpath && describeMissingHeading(vault.notes.get(chosen), subpath);
    if (missing) vault.report("missing_heading", path, line, missing);
  }
}

export function isInUnreadableFolder(path: string, vault: VaultCheckContext): boolean {
  return vault.unreadableFolders.some((folder) => isInFolder(path, folder));
}

export function describeMissingHeading(note: NoteMetadata | undefined, subpath: string): string | undefined {
  if (!note || note.problem?.rule === "unreadable" || hasHeadingOrBlock(note, subpath)) return undefined;
  return `"${noteNameFromPath(note.path)}" has no ${subpath.startsWith("^") ? "block" : "heading"} "${subpath}".`;
}

function describeBrokenLink(target: string, vault: VaultCheckContext): string {
  const meant = vault.aliases.get(fileNameLookupKey(target));
  return meant === undefined
    ? `Nothing${vault.unreadableFolders.length > 0 ? " that could be read" : ""} is called "${target}".`
    : `"${target}" is only an alias. Write [[${noteNameFromPath(meant)}|${target}]].`;
}
