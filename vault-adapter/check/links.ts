import type { VaultCheckFinding } from "@/lib/domain/notes/finding";
import { TEMPLATE_PLACEHOLDER } from "@/lib/domain/notes/properties";
import { isInFolder, fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { hasHeadingOrBlock } from "@/lib/domain/notes/sections";
import { isSourceNote } from "@/lib/domain/intake/source-note";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { NoteMetadata } from "../index/schema";
import type { VaultCheckContext } from "./check";

export function checkNoteLinks(
  { path, links, properties }: NoteMetadata,
  vault: VaultCheckContext,
): VaultCheckFinding[] {
  if (isSourceNote(properties)) return [];
  return links.flatMap(({ target, subpath, line }): VaultCheckFinding[] => {
    if (TEMPLATE_PLACEHOLDER.test(target + subpath)) return [];
    const [chosen, ...others] = vault.candidates(target, path);
    if (chosen === undefined && isInUnreadableFolder(target, vault)) return [];
    if (chosen === undefined)
      return [{ rule: "broken_link", path, line, detail: describeBrokenLink(target, vault) }];

    const findings: VaultCheckFinding[] = [];
    // A link is not reported as ambiguous if it opens the file of that name in the linking note's own folder.
    if (others.length > 0 && vault.candidates(`./${target}`, path)[0] !== chosen) {
      const detail = `"${target}" opens "${chosen}", but could also mean ${others
        .slice(0, 3)
        .map((other) => `"${other}"`)
        .join(" or ")}.`;
      findings.push({ rule: "ambiguous_link", path, line, detail });
    }
    const note = vault.notes.get(chosen);
    if (subpath && note && note.problem?.rule !== "unreadable" && !hasHeadingOrBlock(note, subpath))
      findings.push({ rule: "missing_heading", path, line, detail: describeMissingHeading(chosen, subpath) });
    return findings;
  });
}

export function isInUnreadableFolder(
  path: string,
  { unreadableFolders: closed }: VaultCheckContext,
): boolean {
  return closed.some((folder) => isInFolder(path, folder));
}

export function describeMissingHeading(path: string, subpath: string): string {
  return `"${noteNameFromPath(path)}" has no ${subpath.startsWith("^") ? "block" : "heading"} "${subpath}".`;
}

const aliasCache = new WeakMap<VaultCheckContext, Map<string, string>>();

function describeBrokenLink(target: string, vault: VaultCheckContext): string {
  const aliases =
    aliasCache.get(vault) ??
    new Map(
      [...vault.notes.values()].flatMap(({ path, aliases }) =>
        aliases.map((alias) => [fileNameLookupKey(alias), path]),
      ),
    );
  aliasCache.set(vault, aliases);
  const meant = aliases.get(fileNameLookupKey(target));
  return meant === undefined
    ? `Nothing${vault.unreadableFolders.length > 0 ? " that could be read" : ""} is called "${target}".`
    : `"${target}" is only an alias. Write [[${noteNameFromPath(meant)}|${target}]].`;
}
