import { FULL_VISIBILITY } from "@/lib/domain/grants/visibility";
import { HIDDEN_LINK_PLACEHOLDER } from "@/lib/domain/notes/summary-links";
import type { Evidence } from "@/lib/domain/review/evidence";
import { isNotePath, splitNotePathAndHeading } from "@/lib/domain/work/note-ref";
import type { ReadContext } from "../context";
import { isHiddenNote, maySeeAllNotes } from "../vault/hidden-links";

/**
 * Returns fields that mask somebody else's evidence if it is a vault note or file that the reader may not see. Returns
 * undefined otherwise.
 */
export function hiddenEvidenceOverrides(ctx: ReadContext, evidence: Evidence) {
  const { vault, actor } = ctx;
  if (!vault || maySeeAllNotes(ctx) || evidence.createdBy === actor.id) return undefined;
  const path = evidenceVaultPath(ctx, evidence);
  if (path === undefined) return undefined;
  const isHidden = isNotePath(path) ? isHiddenNote(ctx, path) : !vault.sensitivityOf(path);
  return isHidden ? { location: HIDDEN_LINK_PLACEHOLDER, checkDetail: null } : undefined;
}

function evidenceVaultPath(
  { vault, host }: ReadContext,
  { type, location, checkedNote }: Evidence,
): string | undefined {
  if (type !== "note" && type !== "file" && type !== "screenshot") return undefined;
  const typed =
    type === "note" ? splitNotePathAndHeading(location.replace(/^\[\[(.*)\]\]$/, "$1")).path : location;
  const full = host.fullPath(typed);
  const named = full === undefined ? typed : vault?.toVaultPath(full);
  if (named === undefined) return undefined;
  return (
    vault?.resolve(named, "") ??
    vault?.withVisibility(FULL_VISIBILITY, {}).resolve(named, "") ??
    (checkedNote && vault?.findByFingerprint(checkedNote)) ??
    (isNotePath(named) ? named : undefined)
  );
}
