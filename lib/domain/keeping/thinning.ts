import { weekOf } from "../agenda/days";
import { DAY, type Instant, secondsBetween } from "../agenda/time";

/** The older a backup is, the longer the period of which only one is kept. */
const PERIODS: [upToDays: number, periodOf: (at: Instant) => string][] = [
  [2, (at) => at],
  [14, (at) => at.slice(0, 10)],
  [91, (at) => weekOf(at.slice(0, 10))],
  [366, (at) => at.slice(0, 7)],
  [Infinity, (at) => at.slice(0, 4)],
];

/** However old they are, or seem to be by a clock that is wrong. */
const ALWAYS_KEPT = 3;

/** The backups that can go. A period keeps its first, so that one which is kept today is not displaced tomorrow. */
export function thinnedOut<B extends { at: Instant }>(backups: B[], now: Instant): B[] {
  const oldestFirst = backups.toSorted((a, b) => a.at.localeCompare(b.at));
  const periods = oldestFirst.map(({ at }) =>
    PERIODS.find(([days]) => secondsBetween(at, now) < days * DAY)?.[1](at),
  );
  return oldestFirst.slice(0, -ALWAYS_KEPT).filter((_, index) => periods.indexOf(periods[index]) < index);
}
