import { createPatch, OMIT_HEADERS } from "diff";
import { useMemo } from "react";
import type { Output } from "@/lib/contracts/operations";
import type { EvidenceView } from "@/lib/contracts/views/review";
import { useRead } from "../data/queries";
import { Badge } from "../ui/badge";
import { Diff } from "./diff";
import { readingOf } from "./evidence-preview";

/** Two texts that differ in more lines than this take long to compare, and are better read whole. */
const MOST_EDITS = 2000;

interface Props {
  evidence: EvidenceView;
  /** What the submission before had at the same location. */
  earlier: EvidenceView;
}

function useBoth({ evidence, earlier }: Props) {
  const enabled = [evidence, earlier].every(({ check }) => check === "passed");
  const now = useRead("getEvidence", { id: evidence.id }, { ...readingOf(evidence), enabled }).data;
  const then = useRead("getEvidence", { id: earlier.id }, { ...readingOf(earlier), enabled }).data;
  return { now, then, texts: [textOf(then), textOf(now)] as const };
}

/** Docket keeps no copy of a note, so only a file's old text is known. */
function textOf(read: Output<"getEvidence"> | undefined): string | undefined {
  return (read?.fromCopy && read.preview?.kind === "text" && read.preview.text) || undefined;
}

export function ChangeBadge(props: Props) {
  const { evidence, earlier } = props;
  const { now, then, texts } = useBoth(props);
  if (earlier.exitCode !== null && earlier.exitCode !== evidence.exitCode)
    return <Badge of={[`Was ${earlier.exitCode} last time`, "accent"]} />;
  // Each is compared with what is there now, so this says something only while the new one is unchanged.
  const since = now?.sinceCheck === "unchanged" ? then?.sinceCheck : undefined;
  if (since === "unchanged") return <Badge of={["As last time", "plain"]} />;
  const differs = since === "changed" || (texts.every(Boolean) && texts[0] !== texts[1]);
  return differs ? <Badge of={["Revised", "accent"]} /> : null;
}

export function ChangedLines(props: Props) {
  const [before, after] = useBoth(props).texts;
  const patch = useMemo(
    () =>
      before !== undefined &&
      after !== undefined &&
      before !== after &&
      createPatch("", before, after, undefined, undefined, {
        context: 2,
        maxEditLength: MOST_EDITS,
        headerOptions: OMIT_HEADERS,
      }),
    [before, after],
  );
  return patch ? (
    <Diff label="What changed since last time" text={`diff --git b/Since last time\n${patch}`} />
  ) : null;
}
