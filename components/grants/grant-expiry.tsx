import { addDays, type Instant, isDay, startOfDay } from "@/lib/domain/agenda/time";
import { useToday } from "../data/session";
import { DateField } from "../dates/date-field";

/**
 * Returns the moment when a grant expires: the midnight that ends its last day. Returns null if the day is
 * not valid.
 */
export function lastDayToExpiry(lastDay: string, timeZone: string): Instant | null {
  return isDay(lastDay) ? startOfDay(timeZone, addDays(lastDay, 1)) : null;
}

export function GrantExpiryField({ value, onValue }: { value: string; onValue: (day: string) => void }) {
  return (
    <DateField
      label="Last day (optional)"
      name="expiresAt"
      min={useToday()}
      defaultValue={value}
      onValue={onValue}
    />
  );
}
