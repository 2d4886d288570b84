import { toIsoWeek } from "../agenda/days";
import { DAY_SECONDS, type Instant, secondsBetween } from "../agenda/time";

/** All recent backups are kept, then one for each day, week, month and finally year. */
const RETENTION_PERIODS: [upToDays: number, periodOf: (at: Instant) => string][] = [
  [2, (at) => at],
  [14, (at) => at.slice(0, 10)],
  [91, (at) => toIsoWeek(at.slice(0, 10))],
  [366, (at) => at.slice(0, 7)],
  [Infinity, (at) => at.slice(0, 4)],
];

/** This many of the newest backups are always kept, however old they are or a wrong clock makes them seem. */
const MIN_BACKUPS_KEPT = 3;

/**
 * Returns the backups that can be deleted. Each period keeps its oldest backup, so one that is kept today is not
 * replaced by a newer one tomorrow.
 */
export function selectBackupsToDelete<B extends { at: Instant }>(backups: B[], now: Instant): B[] {
  // A backup dated in the future is never deleted, and does not count as one of the newest.
  const oldestFirst = backups.filter(({ at }) => at <= now).toSorted((a, b) => a.at.localeCompare(b.at));
  const periods = oldestFirst.map(({ at }) =>
    RETENTION_PERIODS.find(([days]) => secondsBetween(at, now) < days * DAY_SECONDS)?.[1](at),
  );
  return oldestFirst
    .slice(0, -MIN_BACKUPS_KEPT)
    .filter((_, index) => periods.indexOf(periods[index]) < index);
}
