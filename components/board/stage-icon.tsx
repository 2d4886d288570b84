import clsx from "clsx";
import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  Clock,
  Contrast,
  Layers,
  type LucideIcon,
} from "lucide-react";
import { keysOf } from "@/lib/domain/values";
import type { Lane } from "@/lib/domain/work/case";
import { type TaskBoardColumn, STATUSES_BY_COLUMN } from "@/lib/domain/work/lifecycle";
import type { TaskStatus } from "@/lib/domain/work/task";

export type BoardStage = Lane | TaskBoardColumn | "cancelled";

const STAGE_ICONS: Record<BoardStage, [icon: LucideIcon, colour?: string]> = {
  draft: [CircleDashed],
  someday: [CircleDashed],
  ready: [Circle],
  todo: [Circle],
  inProgress: [Contrast, "text-accent [&>path]:fill-current"],
  doing: [Contrast, "text-accent [&>path]:fill-current"],
  waiting: [Clock],
  paused: [CirclePause],
  inReview: [CircleDot, "text-accent"],
  done: [CircleCheck, "text-good-fill"],
  cancelled: [CircleX],
  dropped: [CircleX],
  area: [Layers],
};

export function statusToBoardStage(status: TaskStatus): BoardStage {
  return (
    keysOf(STATUSES_BY_COLUMN).find((column) => STATUSES_BY_COLUMN[column].some((held) => held === status)) ??
    "cancelled"
  );
}

export function BoardStageIcon({ stage }: { stage: BoardStage }) {
  const [Icon, colour = "text-edge"] = STAGE_ICONS[stage];
  return <Icon className={clsx("size-4 shrink-0", colour)} />;
}
