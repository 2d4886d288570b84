import type { SubmissionView } from "@/lib/contracts/views/review";
import { Markdown } from "../markdown/markdown";
import { Badge } from "../ui/badge";
import { Fact, Facts } from "../ui/page";
import { inWords } from "../words/labels";

export function Report({
  submission: { outcome, summary, verification, affected, risks },
}: {
  submission: SubmissionView;
}) {
  return (
    <div className="space-y-3">
      {outcome !== "complete" && <Badge of={[inWords(outcome), "warn"]} />}
      <Markdown text={summary} />
      <Facts>
        <Fact name="How checked">
          <Markdown text={verification} />
        </Fact>
        {affected.length > 0 && <Fact name="Affected">{affected.join(", ")}</Fact>}
        {risks.length > 0 && (
          <Fact name="Risks left">
            {risks.map((risk, index) => (
              <p key={index} dir="auto">
                {risk}
              </p>
            ))}
          </Fact>
        )}
      </Facts>
    </div>
  );
}
