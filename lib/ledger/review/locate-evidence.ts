import { sha256Hex } from "@/lib/auth/secrets";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { FULL_VISIBILITY } from "@/lib/domain/grants/visibility";
import type { NoteFingerprint } from "@/lib/domain/notes/note";
import { parentFolderOf } from "@/lib/domain/notes/resolve";
import { getSectionOrBlockText } from "@/lib/domain/notes/sections";
import type { EvidenceCheckResult, Evidence } from "@/lib/domain/review/evidence";
import { isAtLeastOnScale } from "@/lib/domain/values";
import { isNotePath, parseNotePath, splitNotePathAndHeading } from "@/lib/domain/work/note-ref";
import type { ReadContext } from "../context";
import { locateCommitEvidence } from "./locate-commit";
import { OUTSIDE_ALLOWED_FOLDERS, type EvidenceLookupResult } from "./lookup-result";

type EvidencePointer = Pick<Evidence, "type" | "location"> & Partial<EvidenceCheckResult>;

/**
 * Looks up the note, file or commit that a piece of evidence points to. It never runs the worker's code, and reads
 * only the vault and the folders that the owner has allowed.
 */
export async function locateEvidence(
  ctx: ReadContext,
  { type, location, checkedNote }: EvidencePointer,
): Promise<EvidenceLookupResult> {
  if (type === "note") return locateNoteEvidence(ctx, location, checkedNote);
  if (type === "file" || type === "screenshot") return locateFileEvidence(ctx, location);
  return type === "commit" ? locateCommitEvidence(ctx, location) : { found: "unknown", detail: null };
}

function locateNoteEvidence(
  { vault }: ReadContext,
  location: string,
  known: NoteFingerprint | null | undefined,
): EvidenceLookupResult {
  if (!vault?.isAvailable())
    return {
      found: "unknown",
      detail: vault ? "The vault was unavailable." : "There is no vault to look in.",
    };
  const { path: typed, heading } = splitNotePathAndHeading(location.replace(/^\[\[(.*)\]\]$/, "$1"));
  const path = parseNotePath(typed.startsWith("/") ? (vault.toVaultPath(typed) ?? typed) : typed);
  const read = (found: string | null | undefined) => (found ? vault.read(found) : undefined);
  const note = path.ok
    ? (read(path.value) ?? read(known && vault.findByFingerprint(known)) ?? read(vault.resolve(typed, "")))
    : undefined;
  if (!note) return { found: "no", detail: `The vault has no note "${typed}".` };
  if (note.problem?.rule === "unreadable") return { found: "unknown", detail: note.problem.detail };
  // A note that is not yet indexed has no fingerprint, so identify it by its content digest alone.
  const found = {
    found: "yes",
    mayCopy: isAtLeastOnScale(SENSITIVITIES, "private", note.sensitivity),
    note: vault.fingerprint(note.path) ?? { identity: "", digest: note.digest },
  } as const;
  if (heading === undefined)
    return { ...found, detail: "The note is in the vault.", digest: note.digest, text: note.body };

  // Use only the cited section, so that a new line in the note's Log does not count as a change to the evidence.
  const text = getSectionOrBlockText(note, heading);
  return text === undefined
    ? { found: "no", detail: `The note "${typed}" has no heading "${heading}".` }
    : { ...found, detail: "The note and its heading are in the vault.", digest: sha256Hex(text), text };
}

/**
 * Returns the absolute paths that a location could mean. A relative path is tried in the vault, then in each allowed
 * folder.
 */
function candidateFilePaths(
  { host, settings: { vaultPath, evidenceFolders } }: ReadContext,
  location: string,
): string[] {
  const full = host.fullPath(location);
  if (full) return [full];
  return [...(vaultPath ? [vaultPath] : []), ...evidenceFolders].flatMap(
    (folder) => host.fullPath(`${folder}/${location}`) ?? [],
  );
}

async function locateFileEvidence(ctx: ReadContext, location: string): Promise<EvidenceLookupResult> {
  const { host, vault, settings } = ctx;
  const full = host.fullPath(location);
  if (full) return readAllowedFile(ctx, full, location);

  for (const file of candidateFilePaths(ctx, location)) {
    const seen = await readAllowedFile(ctx, file, location);
    if (seen.found === "yes")
      return vault?.toVaultPath(file) ? seen : { ...seen, detail: `The file is ${file}.` };
  }
  const hint = "Docket looks for a relative path in the vault and the allowed folders. Give the full path.";
  // With no allowed folders, the path may be in the worker's own folder, so the result is unknown rather than missing.
  // The exception is a path that starts with one of the vault's folders.
  const inVault = vault?.toVaultPath(`${settings.vaultPath ?? ""}/${location}`);
  const meansVault =
    inVault?.includes("/") && vault?.sensitivityOf(inVault) && vault.hasFolder(parentFolderOf(inVault));
  return meansVault || settings.evidenceFolders.length > 0
    ? { found: "no", detail: `There is no readable file "${location}". ${hint}` }
    : { found: "unknown", detail: hint };
}

async function readAllowedFile(
  { host, vault, settings }: ReadContext,
  file: string,
  location: string,
): Promise<EvidenceLookupResult> {
  const inVault = vault?.toVaultPath(file);
  const folders = [...settings.evidenceFolders, ...(vault?.isAvailable() ? [settings.vaultPath ?? ""] : [])];
  // Refuse the vault's dot folders, which hold deleted notes and plugins' keys.
  if (!host.mayReadEvidencePath(folders, file) || /(^|\/)\./.test(inVault ?? ""))
    return OUTSIDE_ALLOWED_FOLDERS;

  // A file in the vault keeps its sensitivity even when it is given as file evidence.
  const sensitivity =
    inVault === undefined
      ? "normal"
      : isNotePath(inVault)
        ? vault?.read(inVault)?.sensitivity
        : vault?.sensitivityOf(inVault);
  const read = await host.readFile(file);
  if (!read || !sensitivity) return { found: "no", detail: `There is no readable file "${location}".` };
  const mayCopy = isAtLeastOnScale(SENSITIVITIES, "private", sensitivity);
  return { found: "yes", detail: "The file is there.", ...read, mayCopy };
}

/**
 * Returns true if the location is a vault file that the reader may not see. Docket's stored copy must then be hidden
 * too.
 */
export function isHiddenVaultFile(ctx: ReadContext, location: string) {
  const { vault } = ctx;
  return candidateFilePaths(ctx, location).some((file) => {
    const path = vault?.toVaultPath(file);
    if (!vault || path === undefined) return false;
    return (
      !vault.sensitivityOf(path) ||
      (!vault.read(path) && vault.withVisibility(FULL_VISIBILITY, {}).read(path) !== undefined)
    );
  });
}
