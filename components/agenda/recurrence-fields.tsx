import { type Weekday, WEEKDAYS } from "@/lib/domain/agenda/days";
import { isMonthlyOrYearly, type RepeatPattern, WEEKDAY_NAMES } from "@/lib/domain/agenda/repeat";
import { humaniseName } from "../labels/labels";
import { SelectField, TextField, MultiToggleGroup } from "../ui/fields";

export const WEEKDAY_OPTIONS = WEEKDAYS.map((day): [Weekday, string] => [day, humaniseName(day)]);

const POSITION_OPTIONS: [string, string][] = [
  ["1", "First"],
  ["2", "Second"],
  ["3", "Third"],
  ["4", "Fourth"],
  ["-1", "Last"],
];

const MONTH_DAY_OPTIONS = Array.from({ length: 31 }, (_, index): [string, string] => [
  String(index + 1),
  index === 30 ? "Last" : String(index + 1),
]);

/** The days among which a position counts, each under its weekdays joined by commas. */
const COUNTED_DAYS: Record<string, string> = {
  ...WEEKDAY_NAMES,
  "mon,tue,wed,thu,fri": "Working day",
  "sat,sun": "Day of a weekend",
};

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
          onValue={(unit) => onChange(unit ? { every: value?.every ?? 1, unit, until: value?.until } : null)}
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
      {value && isMonthlyOrYearly(value) && <DaysOfMonthFields value={value} onChange={onChange} />}
    </>
  );
}

function DaysOfMonthFields({ value, onChange }: Props & { value: RepeatPattern }) {
  const { every, unit, until, positions, monthDays, weekdays = [] } = value;
  const ways = {
    date: {},
    monthDays: { monthDays: [1] },
    positions: { positions: [1], weekdays: WEEKDAYS.slice(0, 1) },
  };
  const counted = weekdays.join();
  return (
    <>
      <div className="grid grid-cols-2 gap-4">
        <SelectField<keyof typeof ways>
          label="Falls on"
          name="repeat.monthDay"
          of={{
            date: "The same date",
            ...((unit === "month" || monthDays) && { monthDays: "Chosen dates" }),
            positions: "A weekday",
          }}
          value={positions ? "positions" : monthDays ? "monthDays" : "date"}
          onValue={(way) => onChange({ every, unit, until, ...ways[way] })}
        />
        {positions && (
          <SelectField
            label="Weekday"
            name="repeat.weekdays"
            of={{
              ...COUNTED_DAYS,
              [counted]: COUNTED_DAYS[counted] ?? weekdays.map(humaniseName).join(", "),
            }}
            value={counted}
            onValue={(days) => onChange({ ...value, weekdays: WEEKDAYS.filter((day) => days.includes(day)) })}
          />
        )}
      </div>
      {positions && (
        <NumberToggles
          label="Which of the month"
          of={POSITION_OPTIONS}
          value={positions}
          onChange={(chosen) => onChange({ ...value, positions: chosen })}
        />
      )}
      {monthDays && (
        <div className="[&_button]:px-0 [&_div]:grid [&_div]:grid-cols-7">
          <NumberToggles
            label="Dates"
            of={MONTH_DAY_OPTIONS}
            value={monthDays}
            onChange={(chosen) => onChange({ ...value, monthDays: chosen })}
          />
        </div>
      )}
    </>
  );
}

interface TogglesProps {
  label: string;
  of: [string, string][];
  value: number[];
  onChange: (value: number[]) => void;
}

function NumberToggles({ value, onChange, ...group }: TogglesProps) {
  return (
    <MultiToggleGroup
      {...group}
      value={value.map(String)}
      onChange={(chosen) => onChange(chosen.map(Number))}
    />
  );
}
