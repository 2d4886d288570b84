import clsx from "clsx";
import { useId } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import { setQueryParams } from "../data/urls";
import { useToday } from "../data/session";
import { DateInPlace } from "../dates/date-in-place";
import { FORM_CONTROL_CLASS } from "../ui/fields";

export function AsOfDatePicker({ day }: { day: Day | undefined }) {
  const id = useId();
  return (
    <div className="grid grid-cols-[auto_11rem] items-baseline gap-2 sm:ms-auto">
      <label htmlFor={id} className="whitespace-nowrap text-muted">
        As of
      </label>
      <DateInPlace
        looksBack
        id={id}
        placeholder="Now"
        className={clsx(FORM_CONTROL_CLASS, "h-8")}
        max={useToday()}
        value={{ day: day ?? null }}
        onSave={(chosen) => {
          setQueryParams({ on: chosen.day }, "push");
          return true;
        }}
      />
    </div>
  );
}
