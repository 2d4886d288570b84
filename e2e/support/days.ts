/** Counted in UTC, which is the zone of a new Docket. */
export function dayFromToday(offset: number): string {
  return new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
}

/** A day of next week, all of which is still to come. Monday is 0. */
export function dayInNextWeek(weekday: number): { on: string; column: string } {
  const on = dayFromToday(7 - ((new Date().getUTCDay() + 6) % 7) + weekday);
  return { on, column: `${new Date(on).toUTCString().slice(0, 3)} ${Number(on.slice(8))}` };
}
