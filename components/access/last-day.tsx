import { addDays, type Instant, isDay, startOfDay } from "@/lib/domain/agenda/time";
import { useToday } from "../data/desk";
import { TextField } from "../ui/fields";

/** A grant is good through the whole of its last day. */
export function endOf(lastDay: string, timeZone: string): Instant | null {
  return isDay(lastDay) ? startOfDay(timeZone, addDays(lastDay, 1)) : null;
}

export function LastDayField({ value, onChange }: { value: string; onChange: (day: string) => void }) {
  return (
    <TextField
      type="date"
      label="Last day (optional)"
      name="expiresAt"
      min={useToday()}
      // Without it, a year can be typed with six digits.
      max="2999-12-31"
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
