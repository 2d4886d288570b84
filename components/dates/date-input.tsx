import clsx from "clsx";
import { CalendarDays, X } from "lucide-react";
import { type ComponentProps, type MouseEvent, useRef } from "react";
import { Button, IconButton } from "../ui/button";
import { type DateLimits, type DateMeaning, type DateValue, describeDateValue } from "./meaning";
import type { DateEntry } from "./use-date-words";

// The focus stays in the text, where leaving may save it.
const keepFocus = (event: MouseEvent) => event.preventDefault();

interface InputProps extends Omit<ComponentProps<"input">, "min" | "max"> {
  value: string;
  meaning: DateMeaning;
  limits: DateLimits;
  onEntry: (entry: DateEntry) => void;
  /** Shows the buttons only under the pointer or the focus. */
  quiet?: boolean;
}

/** A box for the words of a date, with buttons that clear it and open the platform's calendar. */
export function DateInput({ meaning, limits, onEntry, quiet, className, ...input }: InputProps) {
  const box = useRef<HTMLInputElement>(null);
  const calendar = useRef<HTMLInputElement>(null);
  const pick = (day: string) => {
    box.current?.focus();
    onEntry(day ? { day, time: meaning.value?.time } : { day: null, time: null });
  };
  return (
    <div data-own-draft className="group/date relative min-w-0">
      <input
        ref={box}
        autoComplete="off"
        spellCheck={false}
        className={clsx(className, quiet ? "group-focus-within/date:pe-14" : input.value ? "pe-14" : "pe-8")}
        onChange={({ target }) => onEntry(target.value)}
        onFocus={({ target }) => target.select()}
        {...input}
      />
      <input
        ref={calendar}
        type="date"
        aria-hidden
        tabIndex={-1}
        min={limits.min ?? "1900-01-01"}
        max={limits.max ?? "2999-12-31"}
        className="pointer-events-none absolute inset-0 size-full opacity-0"
        value={meaning.value?.day ?? ""}
        onChange={({ target }) => pick(target.value)}
      />
      <div
        className={clsx(
          "absolute end-1 top-1 flex rounded-md in-disabled:hidden",
          quiet && "bg-sunken opacity-0 group-focus-within/date:opacity-100 group-hover/date:opacity-100",
        )}
        onMouseDown={keepFocus}
      >
        {/* The keyboard clears the text by deleting it, so this button needs no stop of its own. */}
        {input.value && (
          <IconButton
            tabIndex={-1}
            label="Clear the date"
            className={clsx(quiet && "not-group-focus-within/date:hidden")}
            icon={X}
            onClick={() => pick("")}
          />
        )}
        <IconButton
          label="Open the calendar"
          icon={CalendarDays}
          onClick={() => calendar.current?.showPicker()}
        />
      </div>
    </div>
  );
}

interface NoteProps {
  id: string;
  meaning: DateMeaning;
  /** Whether saving was tried. Until then, words that cannot be read may only be unfinished. */
  refused: boolean;
  onChoose: (value: DateValue) => void;
}

/** Says how the words were read, and offers both days if there are two. */
export function DateNote({ id, meaning: { value, choices, problem }, refused, onChoose }: NoteProps) {
  const isError = refused && problem !== undefined;
  return (
    <div id={id} className="space-y-1 text-xs wrap-anywhere not-has-[p:not(:empty)]:contents">
      <p
        key={String(isError)}
        role={isError ? "alert" : undefined}
        aria-live={isError ? undefined : "polite"}
        className={clsx("empty:absolute", isError ? "text-bad" : "text-muted")}
      >
        {problem ?? (value?.day && describeDateValue(value))}
      </p>
      {choices && <DateChoices choices={choices} onChoose={onChoose} />}
    </div>
  );
}

function DateChoices({ choices, onChoose }: Pick<NoteProps, "onChoose"> & { choices: DateValue[] }) {
  return (
    <div className="flex flex-wrap gap-1.5" onMouseDown={keepFocus}>
      {choices.map((choice) => (
        <Button
          key={choice.day}
          onClick={({ currentTarget }) => {
            // The button is about to go, and the focus must not go with it.
            currentTarget.closest("[data-date]")?.querySelector("input")?.focus();
            onChoose(choice);
          }}
        >
          {describeDateValue(choice)}
        </Button>
      ))}
    </div>
  );
}
