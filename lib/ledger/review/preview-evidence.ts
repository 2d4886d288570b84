import { mediaTypeOf } from "@/lib/contracts/media";
import { fail, refuse } from "@/lib/domain/decision";
import { clip } from "@/lib/domain/text";
import { withTask } from "../cards/find";
import type { Query, Reading } from "../context";
import { evidenceRows } from "../tables";
import { compare } from "./check-evidence";
import { isHiddenInVault, lookAt } from "./look";
import { viewEvidence } from "./review-views";

const PREVIEW_BYTES = 200_000;

export const getEvidence: Query<"getEvidence"> = async (ctx, { id }) => {
  const { evidence, seen, bytes, fromCopy } = await open(ctx, id);
  const shown = (kind: "note" | "text" | "diff", text: string) => ({
    kind,
    text: clip(text, PREVIEW_BYTES, "\n…"),
  });
  const preview = async () => {
    if (bytes && mediaTypeOf(evidence.location).startsWith("image/"))
      return { kind: "image" as const, text: null };
    if (bytes)
      return bytes.includes(0)
        ? { kind: "file" as const, text: null }
        : shown("text", bytes.toString("utf8", 0, PREVIEW_BYTES + 1));
    if (seen.found !== "yes") return null;
    const text = seen.text ?? (await seen.diff?.());
    return text === undefined ? null : shown(seen.diff ? "diff" : "note", text);
  };
  return {
    ...viewEvidence(ctx, evidence),
    fromCopy,
    sinceCheck: compare(evidence, seen),
    preview: await preview(),
  };
};

export const getEvidenceFile: Query<"getEvidenceFile"> = async (ctx, { id }) => {
  const { evidence, bytes } = await open(ctx, id);
  if (!bytes)
    fail(
      refuse(
        "not_found",
        "Docket has no copy of that evidence, and cannot read the original.",
        "Look at its location yourself.",
      ),
    );
  return new File([new Uint8Array(bytes)], evidence.location.replace(/.*\//s, ""));
};

/** The copy that was checked comes before whatever is at the location now. */
async function open(ctx: Reading, id: string) {
  const [evidence] = withTask(ctx, evidenceRows.findBy(ctx.db, "id", id), "evidence", id);
  const seen = await lookAt(ctx, evidence);
  const isFile = evidence.checkedDigest !== null && evidence.type !== "note" && evidence.type !== "commit";
  const copy =
    isFile && !isHiddenInVault(ctx, evidence.location)
      ? ctx.host.copies.get(evidence.checkedDigest ?? "")
      : undefined;
  return {
    evidence,
    seen,
    fromCopy: copy !== undefined,
    bytes: copy ?? (seen.found === "yes" ? seen.bytes : undefined),
  };
}
