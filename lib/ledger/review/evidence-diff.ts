import { createPatch, OMIT_HEADERS } from "diff";
import type { ChangedLines } from "@/lib/contracts/views/review";
import type { Evidence } from "@/lib/domain/review/evidence";
import { truncateToBytes } from "@/lib/domain/text";
import type { ReadContext } from "../context";
import { isHiddenVaultFile } from "./locate-evidence";
import type { EvidenceLookupResult } from "./lookup-result";

/** The most changed lines for which a diff is computed. A larger diff is slow, and less useful than the whole text. */
const MAX_DIFF_EDITS = 2000;

/**
 * Returns the copy that Docket stored when it checked the evidence, if the reader may see it. `seen` is what the
 * reader finds at the evidence's location now.
 */
export function getStoredEvidenceCopy(
  ctx: ReadContext,
  evidence: Evidence,
  seen: EvidenceLookupResult,
): Buffer | undefined {
  const { type, location, checkedDigest, checkedNote } = evidence;
  if (checkedDigest === null || type === "commit") return undefined;
  if (type !== "note")
    return isHiddenVaultFile(ctx, location) ? undefined : ctx.host.evidenceCopies.get(checkedDigest);
  // If the reader cannot find the note, it may have been hidden from them, so do not return the copy.
  return seen.found === "yes" && checkedNote?.copy
    ? ctx.host.evidenceCopies.get(checkedNote.copy)
    : undefined;
}

export function evidenceContentBytes(seen: EvidenceLookupResult): Buffer | undefined {
  if (seen.found !== "yes") return undefined;
  return seen.text === undefined ? seen.bytes : Buffer.from(seen.text);
}

/** Returns a unified diff of two texts, truncated to `bytes`. There is no diff if either text is missing or binary. */
export async function diffEvidenceContent(
  before: Buffer | undefined,
  after: Buffer | undefined,
  bytes: number,
): Promise<ChangedLines> {
  if (!before || !after || before.includes(0) || after.includes(0)) return { diff: null, cut: false };
  // With a callback the diff runs asynchronously, so it does not block other requests.
  const patch = await new Promise<string | undefined>((callback) => {
    createPatch("", before.toString(), after.toString(), undefined, undefined, {
      context: 2,
      maxEditLength: MAX_DIFF_EDITS,
      headerOptions: OMIT_HEADERS,
      callback,
    });
  });
  if (patch === undefined) return { diff: null, cut: true };
  const diff = truncateToBytes(patch, bytes, "\n…");
  return { diff: diff.trim() ? diff : null, cut: diff !== patch };
}
