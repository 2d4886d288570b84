import { addSeconds, dayInTimeZone, HOUR_SECONDS, MINUTE_SECONDS } from "../agenda/time";
import { toTimeOfDay } from "../agenda/time-of-day";
import { type Form, form, type Part } from "./parts";
import { COUNT, HOUR, PART_OF_DAY, parseCount } from "./words";

const FIGURES = "(\\d\\d?)(?:[:.](\\d\\d))?";
const HALF = " ?([ap])\\.?m(?:(?<=\\.m)\\.)?";

function clockAt(hour: number, minute: number, half = "", isExact = hour > 12 || hour === 0): Part {
  if (hour > 23 || minute > 59) return { unusable: true };
  return {
    clock: {
      hour: half && hour <= 12 ? (hour % 12) + (half === "p" ? 12 : 0) : hour,
      minute,
      isExact: isExact || half !== "",
    },
  };
}

export const TIME_FORMS: Form[] = [
  form(`${FIGURES}${HALF}`, ([hour, minute, half]) => ({
    ...clockAt(Number(hour), Number(minute), half),
    needs: "clause",
  })),
  form("(?:12 ?)?(?:noon|midday|(midnight))", ([midnight]) => ({
    // People who say "by midnight on Friday" mean the end of Friday.
    ...(midnight ? clockAt(23, 59) : clockAt(12, 0, "p")),
    needs: "end",
  })),
  form(
    `(${HOUR})(?:([:.]?)(\\d\\d))?( ?o['’]?clock|ish)?`,
    ([hour = "", mark, minute = "", oclock], { lead, after, sofar }) => {
      const isLed = /^(?:at|@|around)/.test(lead);
      const hasCompany = Object.keys(sofar).length > 0;
      const isBare = mark !== ":" && !oclock;
      // "At 12 Station Road" is an address, "John 3:16" a verse, and "at 20" a setting.
      if (
        isBare &&
        (!(isLed || lead === "by" || (hasCompany && (lead || mark))) ||
          /^ (?!\w+day\b)[A-Z][a-z]+ [A-Z]/.test(after))
      )
        return undefined;
      if (isBare && (minute ? !mark && hour.length < 2 : parseCount(hour) > 12)) return undefined;
      const needs =
        isBare && !isLed
          ? "company"
          : isLed && (!isBare || hasCompany)
            ? undefined
            : isLed || oclock || hour.length > 1 || Number(minute) % 5 === 0
              ? "end"
              : "company";
      const part = clockAt(parseCount(hour), Number(minute), "", /^(?:0|1[3-9]|2)./.test(hour) || undefined);
      return part.clock && { ...part, needs: hasCompany && mark === ":" ? undefined : needs };
    },
  ),
  form(
    `(?:(half)(?: past)?|(?:a )?quarter (?:past|after|(to))) (${HOUR})(?:${HALF})?`,
    ([half, to, hour = "", noon]) => ({
      ...clockAt(to ? parseCount(hour) - 1 || 12 : parseCount(hour), half ? 30 : to ? 45 : 15, noon),
      needs: "end",
    }),
  ),
  form(
    `(?:from |between )?${FIGURES}(?:${HALF})?(?: ?[-–] ?| (?:to|until|till|and) )${FIGURES}(?:${HALF})?`,
    ([hour, minute, half, endHour, endMinute, endHalf], { written }) => {
      if (!half && !endHalf && !/:.*:/.test(written)) return undefined;
      if (/ and /i.test(written) && !/^between/i.test(written)) return { unusable: true };
      const minutes =
        ((Number(endHour) - Number(hour)) * 60 + Number(endMinute) - Number(minute) + 1440) %
          (endHalf ? 720 : 1440) || 720;
      const crossesNoon = Number(hour) % 12 > Number(endHour) % 12;
      const startHalf = half || (endHalf && crossesNoon ? (endHalf === "p" ? "a" : "p") : endHalf);
      const isLong = half && endHalf && (half !== endHalf) !== crossesNoon && minutes < 720;
      return {
        ...clockAt(Number(hour), Number(minute), startHalf, !endHalf && hour?.length === 2),
        minutes: minutes + (isLong ? 720 : 0),
      };
    },
  ),
  form(
    `in (${COUNT}|half an) ?(?:(h|hrs?|hours?)|min(?:ute)?s?)(?:['’]?s? time)?`,
    ([count = "", hours], { now, timeZone }) => {
      if (!now) return { unusable: true };
      const then = addSeconds(
        now,
        (count === "half an" ? 0.5 : parseCount(count)) * (hours ? HOUR_SECONDS : MINUTE_SECONDS),
      );
      const [hour = 0, minute = 0] = toTimeOfDay(timeZone, then).split(":").map(Number);
      return { date: dayInTimeZone(timeZone, then), ...clockAt(hour, minute, "", true) };
    },
  ),

  form(`toni(?:ght|te)|(?:later )?this (${PART_OF_DAY})|later (today)`, ([part, later], { today }) => ({
    date: today,
    partOfDay: part || (later ? "afternoon" : "night"),
  })),
  form(
    "(?:the )?(?:end of (?:the )?(?:day|play|business)|close of (?:business|play))|eod|eob|eop|cob",
    (_, { written }) => ({
      partOfDay: "end",
      needs: written === "cob" ? "company" : "clause",
    }),
  ),
  form("first thing(?: in the morning)?", () => ({ partOfDay: "morning", needs: "company" })),
  // These only follow a day or a time, since "movie night on Friday" keeps its night.
  form(`(?:in the )?(${PART_OF_DAY}|am|pm|eve)`, ([part = ""], { sofar }) =>
    Object.keys(sofar).length > 0 ? { partOfDay: part === "am" ? "morning" : part, needs: "end" } : undefined,
  ),
];
