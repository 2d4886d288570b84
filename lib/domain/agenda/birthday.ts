import { type Day, isDay } from "./time";

export const BIRTHDAY_LEAD_DAYS = 14;

/** A birthday, written as `02-29`, or as `1992-02-29` when the year is known. */
type BirthDate = string;

export function nextBirthday(born: BirthDate, today: Day): { on: Day; turns: number | undefined } {
  const inYear = (ahead: number) => {
    const day = `${Number(today.slice(0, 4)) + ahead}-${born.slice(-5)}`;
    return day.endsWith("02-29") && !isDay(day) ? day.replace(/29$/, "28") : day;
  };
  const on = inYear(0) >= today ? inYear(0) : inYear(1);
  const turns = born.length === on.length ? Number(on.slice(0, 4)) - Number(born.slice(0, 4)) : 0;
  return { on, turns: turns > 0 ? turns : undefined };
}

export function chooseGiftDomain(domains: readonly string[], asked: string | undefined): string | undefined {
  return asked ?? domains.find((name) => name === "life");
}
