import { type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import { REPEAT_UNITS, type Rhythm } from "@/lib/domain/agenda/repeat";
import { SelectField, TextField, Toggles } from "../ui/fields";
import { inWords } from "../words/labels";

export const WEEKDAY_CHOICES = WEEKDAYS.map((day): [Weekday, string] => [day, inWords(day)]);

interface Props {
  value: Rhythm | null;
  onChange: (rhythm: Rhythm | null) => void;
}

export function RhythmFields({ value, onChange }: Props) {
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
        <Toggles
          label="On"
          of={WEEKDAY_CHOICES}
          value={value.weekdays ?? []}
          onChange={(weekdays) =>
            onChange({ ...value, weekdays: weekdays.length > 0 ? weekdays : undefined })
          }
        />
      )}
    </>
  );
}
