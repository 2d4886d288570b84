import type { NoteFinding } from "@/lib/domain/notes/finding";
import { PLACEHOLDER } from "@/lib/domain/notes/properties";
import { isInFolder, nameKey } from "@/lib/domain/notes/resolve";
import { hasPlace } from "@/lib/domain/notes/sections";
import { isSourceNote } from "@/lib/domain/routing/source-note";
import { noteName } from "@/lib/domain/work/note-ref";
import type { Facts } from "../index/schema";
import type { Checked } from "./check";

export function checkLinks({ path, links, properties }: Facts, vault: Checked): NoteFinding[] {
  if (isSourceNote(properties)) return [];
  return links.flatMap(({ target, subpath, line }): NoteFinding[] => {
    if (PLACEHOLDER.test(target + subpath)) return [];
    const [chosen, ...others] = vault.candidates(target, path);
    if (chosen === undefined && isOutOfSight(target, vault)) return [];
    if (chosen === undefined)
      return [{ rule: "broken_link", path, line, detail: describeBroken(target, vault) }];

    const findings: NoteFinding[] = [];
    // A namesake right beside the source is what anybody would mean.
    if (others.length > 0 && vault.candidates(`./${target}`, path)[0] !== chosen) {
      const detail = `"${target}" opens "${chosen}", but could also mean ${others
        .slice(0, 3)
        .map((other) => `"${other}"`)
        .join(" or ")}.`;
      findings.push({ rule: "ambiguous_link", path, line, detail });
    }
    const note = vault.notes.get(chosen);
    if (subpath && note && note.problem?.rule !== "unreadable" && !hasPlace(note, subpath))
      findings.push({ rule: "missing_heading", path, line, detail: describeMissing(chosen, subpath) });
    return findings;
  });
}

export function isOutOfSight(path: string, { closed }: Checked): boolean {
  return closed.some((folder) => isInFolder(path, folder));
}

export function describeMissing(path: string, subpath: string): string {
  return `"${noteName(path)}" has no ${subpath.startsWith("^") ? "block" : "heading"} "${subpath}".`;
}

const aliasesOf = new WeakMap<Checked, Map<string, string>>();

function describeBroken(target: string, vault: Checked): string {
  const aliases =
    aliasesOf.get(vault) ??
    new Map(
      [...vault.notes.values()].flatMap(({ path, aliases }) =>
        aliases.map((alias) => [nameKey(alias), path]),
      ),
    );
  aliasesOf.set(vault, aliases);
  const meant = aliases.get(nameKey(target));
  return meant === undefined
    ? `Nothing${vault.closed.length > 0 ? " that could be read" : ""} is called "${target}".`
    : `"${target}" is only an alias. Write [[${noteName(meant)}|${target}]].`;
}
