import { type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import { REPEAT_UNITS, type RepeatPattern } from "@/lib/domain/agenda/repeat";
import { SelectField, TextField, MultiToggleGroup } from "../ui/fields";
import { humaniseName } from "../labels/labels";

export const WEEKDAY_OPTIONS = WEEKDAYS.map((day): [Weekday, string] => [day, humaniseName(day)]);

interface Props {
  value: RepeatPattern | null;
  onChange: (rhythm: RepeatPattern | null) => void;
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
          onChange={({ target }) => {
            const unit = REPEAT_UNITS.find((known) => known === target.value);
            onChange(unit ? { every: value?.every ?? 1, unit } : null);
          }}
        />
        {value && (
          <TextField
            type="number"
            min={1}
            label={`Every so many ${value.unit}s`}
            name="repeat.every"
            defaultValue={value.every}
            onChange={({ target }) => onChange({ ...value, every: Number(target.value) })}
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
