import { digest } from "@/lib/auth/secrets";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { SEES_ALL } from "@/lib/domain/authority/sight";
import type { Fingerprint } from "@/lib/domain/notes/note";
import { folderOf } from "@/lib/domain/notes/resolve";
import { textAt } from "@/lib/domain/notes/sections";
import type { Check, Evidence } from "@/lib/domain/review/evidence";
import { atLeast } from "@/lib/domain/values";
import { isNotePath, notePath, splitNoteLocation } from "@/lib/domain/work/note-ref";
import type { Reading } from "../context";

type Pointer = Pick<Evidence, "type" | "location"> & Partial<Check>;

/** What is at a piece of evidence's location right now. */
export type Sighted =
  | {
      found: "yes";
      detail: string;
      digest: string;
      text?: string;
      bytes?: Buffer;
      mayCopy?: boolean;
      note?: Fingerprint;
      diff?: () => Promise<string | undefined>;
    }
  | { found: "no"; detail: string }
  | { found: "unknown"; detail: string | null };

/** Only where that runs none of the worker's code, and only where the owner lets Docket look. */
export async function lookAt(ctx: Reading, { type, location, checkedNote }: Pointer): Promise<Sighted> {
  if (type === "note") return lookAtNote(ctx, location, checkedNote);
  if (type === "file" || type === "screenshot") return lookAtFile(ctx, location);
  return type === "commit" ? lookAtCommit(ctx, location) : { found: "unknown", detail: null };
}

function lookAtNote({ vault }: Reading, location: string, known: Fingerprint | null | undefined): Sighted {
  if (!vault?.isAvailable())
    return {
      found: "unknown",
      detail: vault ? "The vault was unavailable." : "There is no vault to look in.",
    };
  const { path: typed, heading } = splitNoteLocation(location.replace(/^\[\[(.*)\]\]$/, "$1"));
  const path = notePath(typed.startsWith("/") ? (vault.pathOf(typed) ?? typed) : typed);
  const read = (found: string | null | undefined) => (found ? vault.read(found) : undefined);
  const note = path.ok
    ? (read(path.value) ?? read(known && vault.find(known)) ?? read(vault.resolve(typed, "")))
    : undefined;
  if (!note) return { found: "no", detail: `The vault has no note "${typed}".` };
  if (note.problem?.rule === "unreadable") return { found: "unknown", detail: note.problem.detail };
  // One that is too new for the index is known by its content alone.
  const found = {
    found: "yes",
    note: vault.fingerprint(note.path) ?? { identity: "", digest: note.digest },
  } as const;
  if (heading === undefined)
    return { ...found, detail: "The note is in the vault.", digest: note.digest, text: note.body };

  // Only the part that was cited, so that a line in the Log does not count as a change to it.
  const text = textAt(note, heading);
  return text === undefined
    ? { found: "no", detail: `The note "${typed}" has no heading "${heading}".` }
    : { ...found, detail: "The note and its heading are in the vault.", digest: digest(text), text };
}

const NOT_ALLOWED = "It is outside the folders that Docket may look in. The owner can add one in Settings.";

async function lookAtFile({ host, vault, settings }: Reading, location: string): Promise<Sighted> {
  const full = host.fullPath(location);
  const file = full ?? (settings.vaultPath && `${settings.vaultPath}/${location}`);
  const inVault = file ? vault?.pathOf(file) : undefined;
  // What is in the vault keeps its sensitivity when it is named as a file.
  const isNote = inVault !== undefined && isNotePath(inVault);
  const sensitivity =
    inVault === undefined
      ? "normal"
      : isNote
        ? vault?.read(inVault)?.sensitivity
        : vault?.sensitivityOf(inVault);
  const folders = [...settings.evidenceFolders, ...(vault?.isAvailable() ? [settings.vaultPath ?? ""] : [])];
  const read = file && host.mayLookIn(folders, file) ? await host.readFile(file) : "barred";

  if (read && read !== "barred" && sensitivity)
    return {
      found: "yes",
      detail: "The file is there.",
      ...read,
      mayCopy: atLeast(SENSITIVITIES, "private", sensitivity),
    };
  // A relative path may be of the worker's own folder, unless it starts in one of the vault's.
  const meansVault = inVault?.includes("/") && sensitivity && vault?.hasFolder(folderOf(inVault));
  if (full === undefined && !meansVault)
    return {
      found: "unknown",
      detail: "Docket can check a file only by its full path, or its path in the vault.",
    };
  return read === "barred"
    ? { found: "unknown", detail: NOT_ALLOWED }
    : { found: "no", detail: `There is no readable file "${location}".` };
}

async function lookAtCommit({ host, settings }: Reading, location: string): Promise<Sighted> {
  const [, typed = "", branch = "", sha = ""] = /^(.+):([^:]+)@([\da-f]{4,64})$/is.exec(location) ?? [];
  const repository = host.fullPath(typed);
  if (repository === undefined)
    return {
      found: "unknown",
      detail: "Docket can check a commit only as /full/path/of/repository:BRANCH@SHA.",
    };
  const allowed = (folder: string) => host.mayLookIn(settings.evidenceFolders, folder);
  if (!allowed(repository)) return { found: "unknown", detail: NOT_ALLOWED };

  const commit = await host.findCommit({ repository, branch, sha }, allowed);
  if (commit === "no git") return { found: "unknown", detail: "Git is not installed where Docket runs." };
  if (commit === "barred") return { found: "unknown", detail: NOT_ALLOWED };
  if (typeof commit === "object")
    return { found: "yes", detail: `The commit is on ${branch}.`, digest: commit.sha, diff: commit.diff };
  const missing = {
    repository: `"${typed}" is not a git repository.`,
    commit: `The repository has no commit ${sha}.`,
    branch: `The commit ${sha} is not on a branch "${branch}".`,
  };
  return { found: "no", detail: missing[commit] };
}

/** A copy must not show a file that has been hidden since it was made. */
export function isHiddenInVault({ host, vault, settings }: Reading, location: string): boolean {
  const path = vault?.pathOf(host.fullPath(location) ?? `${settings.vaultPath ?? ""}/${location}`);
  if (!vault || path === undefined) return false;
  return (
    !vault.sensitivityOf(path) || (!vault.read(path) && vault.seenBy(SEES_ALL, {}).read(path) !== undefined)
  );
}
