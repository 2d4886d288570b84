import type { EvidenceView } from "@/lib/contracts/views/review";
import { useApiQuery } from "../data/queries";
import { Badge } from "../ui/badge";
import { EvidenceDiff } from "./evidence-diff";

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
  const options = { enabled, staleTime: "static", refetchInterval: false } as const;
  return useApiQuery("getEvidence", { id: evidence.id, since: earlier.id }, options).data?.changes;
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
