import { addDays, type Instant, isDay, startOfDay } from "@/lib/domain/agenda/time";
import { useToday } from "../data/session";
import { TextField } from "../ui/fields";

/**
 * Returns the moment when a grant expires: the midnight that ends its last day. Returns null if the day is
 * not valid.
 */
export function lastDayToExpiry(lastDay: string, timeZone: string): Instant | null {
  return isDay(lastDay) ? startOfDay(timeZone, addDays(lastDay, 1)) : null;
}

export function GrantExpiryField(props: { value: string; onValue: (day: string) => void }) {
  return (
    <TextField
      type="date"
      label="Last day (optional)"
      name="expiresAt"
      min={useToday()}
      // Without a maximum date, the browser accepts a six-digit year.
      max="2999-12-31"
      {...props}
    />
  );
}
