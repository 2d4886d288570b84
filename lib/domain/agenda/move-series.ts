import { distinct } from "../values";
import { addMonths, daysBetween, getDayOfMonth, listDaysInRange, weekdayOf } from "./days";
import { anchorToMonthDay, firstDayMatchingRepeat, isMonthlyOrYearly, type RepeatPattern } from "./repeat";
import { addDays, type Day, earlierTime } from "./time";

/**
 * Moves a series so that its occurrence on `from` falls on `to`. The other days of a pattern that has several stay
 * where they are, so moving a Thursday of "Monday and Thursday" leaves the Mondays.
 */
export function moveSeries(
  present: { on: Day; lastOn: Day | null; repeat: RepeatPattern },
  from: Day,
  to: Day,
  repeat = movePattern(present.repeat, from, to),
) {
  const shift = daysBetween(from, to);
  const { weekdays, monthDays, positions } = repeat;
  const hasSeveralDays = (positions ?? monthDays ?? weekdays ?? []).length > 1;
  const keepsFirst = hasSeveralDays && firstDayMatchingRepeat(repeat, present.on) === present.on;
  // Months differ in length and in weekdays, so the first occurrence may move less far than this one.
  const slack = positions ? 13 : isMonthlyOrYearly(repeat) ? 3 : 0;
  const moved = present.on === from ? to : addDays(present.on, shift - slack);
  const start =
    keepsFirst && present.on !== from ? present.on : hasSeveralDays ? earlierTime(present.on, moved) : moved;
  return {
    repeat,
    on: firstDayMatchingRepeat(withMonthDay(repeat, to), start),
    lastOn: present.lastOn && addDays(present.lastOn, hasSeveralDays ? 0 : shift),
  };
}

function withMonthDay(repeat: RepeatPattern, day: Day): RepeatPattern {
  return repeat.positions || repeat.monthDays ? repeat : anchorToMonthDay(repeat, day);
}

function movePattern(repeat: RepeatPattern, from: Day, to: Day): RepeatPattern {
  const { weekdays, monthDays, positions } = repeat;
  const swap = <T>(all: T[], was: T, now: T) => distinct(all.map((one) => (one === was ? now : one)));
  if (monthDays) {
    const was = monthDays.find((day) => addMonths(from, 0, day) === from) ?? 0;
    return { ...repeat, monthDays: swap(monthDays, was, getDayOfMonth(to)) };
  }
  if (!weekdays) return isMonthlyOrYearly(repeat) ? { ...repeat, monthDay: getDayOfMonth(to) } : repeat;
  const isKept = positions && weekdays.includes(weekdayOf(to));
  const moved = { ...repeat, weekdays: isKept ? weekdays : swap(weekdays, weekdayOf(from), weekdayOf(to)) };
  if (!positions) return moved;
  const [was, now] = [positionsInMonth(repeat, from), positionsInMonth(moved, to)];
  const side = positions.includes(was.fromStart) ? "fromStart" : "fromEnd";
  return { ...moved, positions: swap(positions, was[side], now[side]) };
}

function positionsInMonth({ weekdays = [] }: RepeatPattern, day: Day) {
  const days = listDaysInRange(addMonths(day, 0, 1), addMonths(day, 0, 31)).filter((one) =>
    weekdays.includes(weekdayOf(one)),
  );
  return { fromStart: days.indexOf(day) + 1, fromEnd: days.indexOf(day) - days.length };
}
