import { parseCardRef } from "@/lib/domain/work/card";
import type { Lane } from "@/lib/domain/work/case";
import type { TaskStatus } from "@/lib/domain/work/task";
import { Badge } from "../ui/badge";
import { LANE_LABELS, TASK_STATUS_BADGES } from "../labels/labels";

export function CardStatusBadge({ cardRef, state }: { cardRef: string; state: string }) {
  return (
    <Badge
      of={
        parseCardRef(cardRef)?.kind === "case"
          ? [LANE_LABELS[state as Lane], "plain"]
          : TASK_STATUS_BADGES[state as TaskStatus]
      }
    />
  );
}
