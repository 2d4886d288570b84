import type { SubmissionView } from "@/lib/contracts/views/review";
import { Markdown } from "../markdown/markdown";
import { Badge } from "../ui/badge";
import { DescriptionItem, DescriptionList } from "../ui/page";
import { humaniseName } from "../labels/labels";

export function SubmissionReport({ submission }: { submission: SubmissionView }) {
  const { outcome, summary, verification, affected, risks } = submission;
  return (
    <div className="space-y-3">
      {outcome !== "complete" && <Badge of={[humaniseName(outcome), "warn"]} />}
      <Markdown text={summary} />
      <DescriptionList>
        <DescriptionItem name="How checked">
          <Markdown text={verification} />
        </DescriptionItem>
        {affected.length > 0 && <DescriptionItem name="Affected">{affected.join(", ")}</DescriptionItem>}
        {risks.length > 0 && (
          <DescriptionItem name="Risks left">
            {risks.map((risk, index) => (
              <p key={index} dir="auto">
                {risk}
              </p>
            ))}
          </DescriptionItem>
        )}
      </DescriptionList>
    </div>
  );
}
