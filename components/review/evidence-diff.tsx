import type { ChangedLines as Changes, EvidenceView } from "@/lib/contracts/views/review";
import { useApiQuery } from "../data/queries";
import { DiffViewer } from "./diff";

export function EvidenceDiff({ since, changes }: { since: string; changes: Changes | null | undefined }) {
  if (!changes) return null;
  const { diff, cut } = changes;
  return (
    <>
      {diff && (
        <DiffViewer label={`What changed since ${since}`} text={`diff --git b/Since ${since}\n${diff}`} />
      )}
      {cut && (
        <p className="text-xs text-warn">
          {diff ? "This is cut short. More has" : "Too much to show here has"} changed since {since}.
        </p>
      )}
    </>
  );
}

export function EvidenceDiffSinceSubmission({ evidence: { id, changeId } }: { evidence: EvidenceView }) {
  const { data } = useApiQuery("getEvidence", { id });
  // Show the diff only if it is for the same change id that an approval would accept.
  return data?.changeId === changeId && <EvidenceDiff since="it was submitted" changes={data.changes} />;
}
