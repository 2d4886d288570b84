import type { HandoffView } from "@/lib/contracts/views/runs";
import { formatCount } from "@/lib/domain/text";
import { humaniseName } from "../labels/labels";
import { Markdown } from "../markdown/markdown";
import { DescriptionItem, DescriptionList, Hint } from "../ui/page";

export function HandoffDetail({ handoff }: { handoff: HandoffView }) {
  return (
    <div className="space-y-2">
      <DescriptionList>
        <DescriptionItem name="Why it ended">
          <bdi>{handoff.reason}</bdi>
        </DescriptionItem>
        <DescriptionItem name="Last progress">
          <bdi>{handoff.progress ?? "None was reported"}</bdi>
        </DescriptionItem>
        {handoff.evidenceIds.length > 0 && (
          <DescriptionItem name="Evidence">
            {formatCount(handoff.evidenceIds.length, "piece")} kept
          </DescriptionItem>
        )}
        {handoff.usedEffects.map(({ id, effect, target }) => (
          <DescriptionItem key={id} name="Approval used">
            {humaniseName(effect)}: <bdi>{target}</bdi>
          </DescriptionItem>
        ))}
        {handoff.notes.map((note, index) => (
          <DescriptionItem key={index} name="Note">
            <Markdown text={note} />
          </DescriptionItem>
        ))}
      </DescriptionList>
      <Hint>{handoff.warning}</Hint>
    </div>
  );
}
