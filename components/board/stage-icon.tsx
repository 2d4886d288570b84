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
import { type Column, COLUMNS } from "@/lib/domain/work/lifecycle";
import type { Status } from "@/lib/domain/work/task";

export type Stage = Lane | Column | "cancelled";

const ICON: Record<Stage, [icon: LucideIcon, colour?: string]> = {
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

export function stageOf(status: Status): Stage {
  return keysOf(COLUMNS).find((column) => COLUMNS[column].some((held) => held === status)) ?? "cancelled";
}

/** Lets the eye find a lane before reading its name. */
export function StageIcon({ stage }: { stage: Stage }) {
  const [Icon, colour = "text-edge"] = ICON[stage];
  return <Icon className={clsx("size-4 shrink-0", colour)} />;
}
