import type { TaskRow } from "@/lib/contracts/views/cards";
import type { Me } from "@/lib/contracts/views/people";
import { type Column, COLUMNS } from "@/lib/domain/work/lifecycle";
import { isTodo } from "@/lib/domain/work/policy";
import type { Status } from "@/lib/domain/work/task";
import { stepsOpenTo } from "@/lib/domain/work/transition";
import { COLUMN, STATUS } from "../words/labels";

export type Place = Column | "cancelled";

export const STATUSES_IN: Record<Place, Status[]> = { ...COLUMNS, cancelled: ["cancelled"] };
export const TITLE: Record<Place, string> = { ...COLUMN, cancelled: "Cancelled" };

const REACHED_BY: Partial<Record<Place, string>> = {
  inProgress: "It goes into progress when somebody claims it.",
  inReview: "It goes into review when its holder submits it.",
  done: "It is done when a review approves it.",
};

export function statusOnDrop(task: TaskRow, place: Place, me: Me): Status | undefined {
  const steps = stepsOpenTo(task, { actor: me, holderId: task.lease?.holder.id ?? null });
  return STATUSES_IN[place].find((status) => steps.some((step) => step.to === status));
}

export function whyNot(task: TaskRow, place: Place): string {
  const why = isTodo(task) ? place === "inReview" && "A to-do has no review." : REACHED_BY[place];
  return `${task.ref} cannot go from ${STATUS[task.status][0]} to ${TITLE[place]}. ${typeof why === "string" ? why : ""}`;
}
