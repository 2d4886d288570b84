import type { ChangedLines as Changes, EvidenceView } from "@/lib/contracts/views/review";
import { useApiQuery, READ_ONCE } from "../data/queries";
import { Badge } from "../ui/badge";
import { DiffViewer } from "./diff";

function EvidenceDiff({ since, changes }: { since: string; changes: Changes | null | undefined }) {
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

interface Props {
  evidence: EvidenceView;
  /** The previous submission's evidence at the same location. */
  earlier: EvidenceView;
}

/**
 * Returns the diff between a piece of evidence and its previous version: null if they are the same, and
 * undefined if that is unknown.
 */
function useEvidenceChanges({ evidence, earlier }: Props) {
  const enabled = [evidence, earlier].every(({ check }) => check === "passed");
  // The diff compares both versions as they were when Docket checked them, so it never changes and is fetched
  // only once.

  return useApiQuery("getEvidence", { id: evidence.id, since: earlier.id }, { enabled, ...READ_ONCE }).data
    ?.changes;
}

export function EvidenceChangeBadge(props: Props) {
  const { evidence, earlier } = props;
  const changes = useEvidenceChanges(props);
  if (earlier.exitCode !== null && earlier.exitCode !== evidence.exitCode)
    return <Badge of={[`Was ${earlier.exitCode} last time`, "accent"]} />;
  if (changes === undefined) return null;
  return <Badge of={changes ? ["Revised", "accent"] : ["As last time", "plain"]} />;
}

export function ResubmittedEvidenceDiff(props: Props) {
  return <EvidenceDiff since="last time" changes={useEvidenceChanges(props)} />;
}
