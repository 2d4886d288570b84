import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import { setQueryParams } from "../data/urls";
import { useToday } from "../data/session";
import { IconButton } from "../ui/button";
import { FORM_CONTROL_CLASS } from "../ui/fields";

export function AsOfDatePicker({ day }: { day: Day | undefined }) {
  const box = useRef<HTMLInputElement>(null);
  // The date input is uncontrolled. A date is typed one part at a time, and setting the value on each change
  // would reset the part being typed.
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
          className={clsx(FORM_CONTROL_CLASS, "h-8", day && "text-ink")}
          onChange={({ target }) => {
            if (target.validity.valid) setQueryParams({ on: target.value }, day ? "replace" : "push");
          }}
        />
      </label>
      {day && <IconButton label="Back to now" icon={X} onClick={() => setQueryParams({ on: null })} />}
    </div>
  );
}
