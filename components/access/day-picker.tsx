import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import { setParams } from "../data/address";
import { useToday } from "../data/desk";
import { IconButton } from "../ui/button";
import { CONTROL } from "../ui/fields";

export function DayPicker({ day }: { day: Day | undefined }) {
  const box = useRef<HTMLInputElement>(null);
  // Not a controlled field: a date is typed in parts, and writing it back would restart the part being typed.
  useEffect(() => {
    if (box.current && box.current.value !== (day ?? "")) box.current.value = day ?? "";
  }, [day]);
  return (
    <div className="flex items-center gap-1 sm:ms-auto">
      <label className="flex items-center gap-2 whitespace-nowrap text-muted">
        As of
        <input
          ref={box}
          type="date"
          min="2000-01-01"
          max={useToday()}
          defaultValue={day}
          className={clsx(CONTROL, "h-8", day && "text-ink")}
          onChange={({ target }) => {
            if (target.validity.valid) setParams({ on: target.value || null }, day ? "replace" : "push");
          }}
        />
      </label>
      {day && <IconButton label="Back to now" icon={X} onClick={() => setParams({ on: null })} />}
    </div>
  );
}
