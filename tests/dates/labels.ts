import { Temporal } from "temporal-polyfill";

// Works out what a label means on a given day. It shares no code with the reader.

/** A model-labelled line, with what should be read from it on whichever day it is typed. */
export interface LabelledLine {
  line: string;
  /** GB is typed in London, and US in New York. */
  english: "GB" | "US";
  title: string;
  /** A rule from `DAY_RULES`. With a repeat, it is the day from which the repeat runs. */
  day?: string;
  time?: string;
  /** An iCalendar rule. */
  repeat?: string;
  /** A repeat's last day, as a rule from `DAY_RULES`. */
  until?: string;
  fromCompletion?: boolean;
}

type Date = Temporal.PlainDate;
const NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

function firstFrom(start: Date, fits: (day: Date) => boolean): Date {
  let day = start;
  while (!fits(day)) day = day.add({ days: 1 });
  return day;
}

const DAY_RULES: [RegExp, (today: Date, groups: string[], earliest: Date) => Date][] = [
  // +3 is in three days, +3m in three months, +3y in three years and +3w in three working days.
  [
    /^\+(\d+)([my]?)$/,
    (today, [count, unit]) =>
      today.add({ [unit ? (unit === "m" ? "months" : "years") : "days"]: Number(count) }),
  ],
  [
    /^\+(\d+)w$/,
    (today, [count]) =>
      Array.from({ length: Number(count) }).reduce<Date>(
        (day) => firstFrom(day.add({ days: 1 }), (one) => one.dayOfWeek < 6),
        today,
      ),
  ],
  // The coming Saturday or Sunday, the coming such weekday, and the coming such day of a month. Today counts.
  [/^weekend$/, (today) => firstFrom(today, (day) => day.dayOfWeek > 5)],
  [/^([a-z]{3})$/, (today, [name]) => firstFrom(today, (day) => NAMES[day.dayOfWeek - 1] === name)],
  [/^day (\d+)$/, (today, [nth]) => firstFrom(today, (day) => day.day === Number(nth))],
  // A day of the week or the month that is so many after this one. Weeks start on Monday.
  [
    /^week\+(\d+) (\w+)$/,
    (today, [weeks, name = ""]) =>
      today.add({ days: 7 * Number(weeks) + NAMES.indexOf(name) + 1 - today.dayOfWeek }),
  ],
  [
    /^month\+(\d+) (first|last)$/,
    (today, [months, end]) => today.add({ months: Number(months) }).with({ day: end === "first" ? 1 : 31 }),
  ],
  // The end of the coming month of that number.
  [
    /^last of (\d+)$/,
    (today, [month]) => firstFrom(today, (day) => day.month === Number(month)).with({ day: 31 }),
  ],
  // A month and day, which may be up to two months back unless it ends a repeat. Then a full date.
  [
    /^(\d\d-\d\d)$/,
    (_, [monthDay = ""], earliest) => firstFrom(earliest, (day) => day.toString().endsWith(monthDay)),
  ],
  [/^(\d{4}-\d\d-\d\d)$/, (_, [date = ""]) => Temporal.PlainDate.from(date)],
];

function dayOf(rule: string, today: Date, earliest: Date): Date {
  for (const [pattern, work] of DAY_RULES) {
    const match = pattern.exec(rule);
    if (match) return work(today, match.slice(1), earliest);
  }
  throw new Error(`"${rule}" is not a rule for a day.`);
}

/** The title and the fields that capture should give. A time with no day is today's. */
export function expectedCapture(label: LabelledLine, typedOn: string) {
  const today = Temporal.PlainDate.from(typedOn);
  const start = label.day ? dayOf(label.day, today, today.subtract({ months: 2 })) : today;
  const plain = { title: label.title, dueAt: label.time };
  if (!label.repeat) return { ...plain, dueOn: (label.day ?? label.time) && start.toString() };

  const rule = new URLSearchParams(label.repeat.replaceAll(";", "&"));
  const list = (name: string) => rule.get(name)?.split(",") ?? [];
  const weekdays = NAMES.filter((name) =>
    list("BYDAY").some((day) => day.endsWith(name.slice(0, 2).toUpperCase())),
  );
  const positions = [
    ...new Set([...list("BYSETPOS"), ...list("BYDAY")].map((nth) => Number.parseInt(nth)).filter(Boolean)),
  ];
  const monthDays = list("BYMONTHDAY").map((nth) => (nth === "-1" ? 31 : Number(nth)));
  const isOnWeekday = (day: Date) =>
    weekdays.length === 0 || weekdays.includes(NAMES[day.dayOfWeek - 1] ?? "");
  const isInPosition = (day: Date) => {
    const days = Array.from({ length: day.daysInMonth }, (_, index) => day.with({ day: index + 1 })).filter(
      isOnWeekday,
    );
    return positions.some((nth) => days.at(nth > 0 ? nth - 1 : nth)?.equals(day));
  };
  const first = firstFrom(
    start,
    (day) =>
      isOnWeekday(day) &&
      list("BYMONTH").every((month) => day.month === Number(month)) &&
      (monthDays.length === 0 || monthDays.some((nth) => day.day === Math.min(nth, day.daysInMonth))) &&
      (positions.length === 0 || isInPosition(day)),
  );
  return {
    ...plain,
    dueOn: first.toString(),
    repeat: {
      unit: { DAILY: "day", WEEKLY: "week", MONTHLY: "month", YEARLY: "year" }[rule.get("FREQ") ?? ""],
      every: Number(rule.get("INTERVAL") ?? 1),
      weekdays,
      positions: positions.toSorted((a, b) => a - b),
      // A yearly repeat keeps its day in its first date.
      monthDays: rule.has("BYMONTH") ? [] : monthDays,
      until: label.until && dayOf(label.until, today, start).toString(),
      from: label.fromCompletion ? "completion" : "schedule",
    },
  };
}
