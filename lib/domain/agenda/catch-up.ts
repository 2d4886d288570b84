import { counted } from "../text";
import { distinct } from "../values";
import { addSeconds, DAY, type Instant, secondsBetween } from "./time";

/** In the order in which they are shown, unless the owner has chosen another. */
export const CATCH_UP_GROUPS = [
  "reviews",
  "leases",
  "overdue",
  "today",
  "upcoming",
  "birthdays",
  "chase",
  "inbox",
  "weeklyReview",
  "findings",
] as const;
export type CatchUpGroup = (typeof CATCH_UP_GROUPS)[number];

export const GROUP_NAMES: Record<CatchUpGroup, string> = {
  reviews: "To review",
  leases: "Quiet or stopped runs",
  overdue: "Past their date",
  today: "Today",
  upcoming: "Upcoming",
  birthdays: "Birthdays",
  chase: "To chase",
  inbox: "To file",
  weeklyReview: "Weekly review",
  findings: "For you to look at",
};

export const LEAD_DAYS = 3;
export const MOST_LEAD_DAYS = 366;
const AWAY_SECONDS = 7 * DAY;
const ORDINARY_OVERDUE = 10;

export interface Absence {
  leftAt: Instant;
  backAt: Instant;
}

/** Those that the order leaves out follow it, so that none can be hidden. */
export function groupsInOrder(order: readonly CatchUpGroup[]): CatchUpGroup[] {
  return distinct([...order, ...CATCH_UP_GROUPS]);
}

export function absenceUntil(lastSeenAt: Instant | null, now: Instant): Absence | undefined {
  return lastSeenAt !== null && secondsBetween(lastSeenAt, now) >= AWAY_SECONDS
    ? { leftAt: lastSeenAt, backAt: now }
    : undefined;
}

export function catchUpMode(lastSeenAt: Instant | null, overdue: number, now: Instant): "normal" | "return" {
  return absenceUntil(lastSeenAt, now) || overdue > ORDINARY_OVERDUE ? "return" : "normal";
}

/** A case has stalled if nothing has happened in it after this. The days count only while the owner is here. */
export function stallCutoff(absences: Absence[], days: number, now: Instant): Instant {
  const latestFirst = absences.toSorted((a, b) => secondsBetween(a.backAt, b.backAt));
  let cutoff = addSeconds(now, -days * DAY);
  for (const { leftAt, backAt } of latestFirst)
    if (backAt > cutoff) cutoff = addSeconds(cutoff, -secondsBetween(leftAt, backAt));
  return cutoff;
}

export function greeting({ now, later }: { now: number; later: number }): string {
  const first =
    now === 0 ? "Nothing needs you now" : `${counted(now, "thing")} need${now === 1 ? "s" : ""} you now`;
  return `Welcome back. ${first}${later > 0 ? `, and ${later.toLocaleString("en")} can wait` : ""}.`;
}
