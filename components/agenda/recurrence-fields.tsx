import { type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import type { RepeatPattern } from "@/lib/domain/agenda/repeat";
import { humaniseName } from "../labels/labels";
import { SelectField, TextField, MultiToggleGroup } from "../ui/fields";

export const WEEKDAY_OPTIONS = WEEKDAYS.map((day): [Weekday, string] => [day, humaniseName(day)]);

interface Props {
  value: RepeatPattern | null;
  onChange: (pattern: RepeatPattern | null) => void;
}

export function RecurrenceFields({ value, onChange }: Props) {
  return (
    <>
      <div className="grid grid-cols-2 gap-4">
        <SelectField
          label="Repeats"
          name="repeat"
          of={{
            "": "Never",
            day: "By the day",
            week: "By the week",
            month: "By the month",
            year: "By the year",
          }}
          value={value?.unit ?? ""}
          onValue={(unit) => onChange(unit ? { every: value?.every ?? 1, unit } : null)}
        />
        {value && (
          <TextField
            type="number"
            min={1}
            label={`Every so many ${value.unit}s`}
            name="repeat.every"
            defaultValue={value.every}
            onValue={(text) => onChange({ ...value, every: Number(text) })}
          />
        )}
      </div>
      {value?.unit === "week" && (
        <MultiToggleGroup
          label="On"
          of={WEEKDAY_OPTIONS}
          value={value.weekdays ?? []}
          onChange={(weekdays) =>
            onChange({ ...value, weekdays: weekdays.length > 0 ? weekdays : undefined })
          }
        />
      )}
    </>
  );
}
