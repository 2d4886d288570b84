import clsx from "clsx";
import { X } from "lucide-react";
import { formatFullDate } from "@/lib/domain/agenda/days";
import type { Day } from "@/lib/domain/agenda/time";
import type { CaptureGuess } from "@/lib/domain/capture/phrases";
import { TONE_TINT_CLASSES } from "../ui/badge";
import { IconButton } from "../ui/button";
import { ToggleButton } from "../ui/fields";

/** The two days that a guess may mean, or none if it is clear. */
export function listReadings({ fields: { dueOn }, otherDay }: CaptureGuess): Day[] {
  return dueOn && otherDay ? [dueOn, otherDay] : [];
}

interface Props {
  guess: CaptureGuess;
  chosen: Day | undefined;
  onChoose: (day: Day) => void;
  onTakeBack: () => void;
}

export function CaptureChip({ guess, chosen, onChoose, onTakeBack }: Props) {
  const { text, says, doubt, problem, fields } = guess;
  const days = listReadings(guess);
  const isOpen = days.length > 0 ? !days.some((day) => day === chosen) : doubt !== undefined;
  return (
    <li
      className={clsx(
        "flex items-center gap-1 rounded-md ps-2 text-xs",
        TONE_TINT_CLASSES[problem ? "bad" : isOpen ? "warn" : "accent"],
      )}
    >
      {days.length > 0 ? (
        <span
          role="group"
          aria-label={`The day that “${text}” means`}
          className="flex flex-wrap items-center gap-1.5 py-1"
        >
          Which day?
          {days.map((day) => (
            <span key={day} className="rounded-full bg-surface">
              <ToggleButton pressed={day === chosen} onClick={() => onChoose(day)}>
                {formatFullDate(day)}
              </ToggleButton>
            </span>
          ))}
          {fields.dueAt && `at ${fields.dueAt}`}
        </span>
      ) : (
        <span className="py-0.5">{problem ?? (doubt ? `${says}. ${doubt}` : says)}</span>
      )}
      <IconButton label={`Keep “${text}” in the title`} icon={X} onClick={onTakeBack} />
    </li>
  );
}
