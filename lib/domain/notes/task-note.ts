import { type Day, isDay } from "../agenda/time";
import { propertyToStrings, getNoteType } from "./properties";

/** A note that is itself a task, because its `type` property is "task". */
export interface TaskNote {
  status: string;
  open: boolean;
  dueOn: Day | null;
  plannedOn: Day | null;
  waitingOn: string | null;
  chaseOn: Day | null;
}

const ENDED_NOTE_STATUSES = ["done", "completed", "closed", "cancelled", "canceled", "dropped"];

export function parseTaskNote(properties: Record<string, unknown>): TaskNote | null {
  if (getNoteType(properties) !== "task") return null;
  const words = (value: unknown) => propertyToStrings(value)[0] ?? null;
  const day = (value: unknown) => [words(value)?.slice(0, 10) ?? ""].find(isDay) ?? null;
  const status = words(properties.status)?.toLowerCase() ?? "open";
  return {
    status,
    open: !ENDED_NOTE_STATUSES.includes(status),
    dueOn: day(properties.deadline) ?? day(properties.due),
    plannedOn: day(properties.planned),
    waitingOn: words(properties.waiting_on),
    chaseOn: day(properties.chase),
  };
}
