import { useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { useSettings, useToday } from "../data/session";
import { type DateLimits, type DateMeaning, type DateValue, fitReading, writeDateValue } from "./meaning";

// The reader is too large to load with every page.
const loadReader = () => import("@/lib/domain/dates/read").catch(() => null);
type Reader = Awaited<ReturnType<typeof loadReader>>;

/** Words that were typed, or a value that was picked. */
export type DateEntry = string | DateValue;

/** Reads what a date field holds. Its meaning is empty while the reader is on its way. */
export function useDateWords(entry: DateEntry, limits: DateLimits) {
  const today = useToday();
  const { timeZone } = useSettings();
  const [reader, setReader] = useState<Reader>();
  const isWords = typeof entry === "string";
  useEffect(() => {
    if (isWords) void loadReader().then(setReader);
  }, [isWords]);

  const read = (by: Reader | undefined): DateMeaning => {
    if (!isWords) return { value: entry };
    if (by === undefined) return {};
    if (by === null) return { problem: `“${entry}” cannot be read until Docket is back. Use the calendar.` };
    const said = { today, timeZone, now: new Date().toISOString(), looksBack: limits.looksBack };
    return fitReading(entry, by.readDateField(entry, said), limits);
  };

  return {
    text: isWords ? entry : writeDateValue(entry, today),
    meaning: read(reader),
    /** Waits for the reader, so that words which were typed before it arrived are not lost. */
    settle: async (): Promise<DateMeaning> => {
      if (!isWords || reader) return read(reader);
      const arrived = await loadReader();
      flushSync(() => setReader(arrived));
      return read(arrived);
    },
  };
}
