import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { OperationInput } from "@/lib/contracts/operations";
import { keysOf } from "@/lib/domain/values";

export const WEEK_VIEWS = {
  week: "This week",
  today: "Today",
  anytime: "Anytime",
  cases: "Active cases",
  waiting: "Waiting for",
  lists: "Lists",
  someday: "Someday",
};

export function parseWeekView(asked: string | null | undefined): keyof typeof WEEK_VIEWS {
  return keysOf(WEEK_VIEWS).find((view) => view === asked) ?? "week";
}

export function weekQuery(
  week: string | null | undefined,
  domain: string | undefined,
): OperationInput<"getWeek"> {
  return { week: week ?? "current", domain, limit: INPUT_LIMITS.page };
}
