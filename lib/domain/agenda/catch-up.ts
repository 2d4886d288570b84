import { DAY, type Instant, secondsBetween } from "./time";

/** In the order in which they are shown. */
export const CATCH_UP_GROUPS = [
  "reviews",
  "leases",
  "overdue",
  "today",
  "chase",
  "inbox",
  "findings",
] as const;
export type CatchUpGroup = (typeof CATCH_UP_GROUPS)[number];

const AWAY_SECONDS = 7 * DAY;
const ORDINARY_OVERDUE = 10;

export function catchUpMode(lastSeenAt: Instant | null, overdue: number, now: Instant): "normal" | "return" {
  const away = lastSeenAt !== null && secondsBetween(lastSeenAt, now) >= AWAY_SECONDS;
  return away || overdue > ORDINARY_OVERDUE ? "return" : "normal";
}
