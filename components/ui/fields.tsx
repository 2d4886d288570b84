import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { FormField, type FormFieldProps } from "./form";

export const FORM_CONTROL_CLASS =
  "w-full rounded-md border border-edge/50 bg-surface px-2.5 aria-invalid:border-bad";

export function TextField({
  label,
  name,
  help,
  hideLabel,
  className,
  ...props
}: FormFieldProps & ComponentProps<"input">) {
  return (
    <FormField {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <input
          dir="auto"
          autoComplete="off"
          className={clsx(FORM_CONTROL_CLASS, "h-8")}
          {...wiring}
          {...props}
        />
      )}
    </FormField>
  );
}

export function TextArea({
  label,
  name,
  help,
  hideLabel,
  className,
  compact,
  ...props
}: FormFieldProps & ComponentProps<"textarea"> & { compact?: boolean }) {
  return (
    <FormField {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <textarea
          dir="auto"
          className={clsx(
            FORM_CONTROL_CLASS,
            "field-sizing-content max-h-96 resize-none py-1.5",
            !compact && "min-h-16",
          )}
          {...wiring}
          {...props}
        />
      )}
    </FormField>
  );
}

/** The options of a select, as values with their labels, in display order. */
export type SelectOptions = Record<string, string> | [value: string, words: string][];

export function SelectOptionList({ of }: { of: SelectOptions }) {
  return (Array.isArray(of) ? of : Object.entries(of)).map(([value, words]) => (
    <option key={value} value={value}>
      {words}
    </option>
  ));
}

export function SelectField({
  label,
  name,
  help,
  hideLabel,
  className,
  of,
  ...props
}: FormFieldProps & ComponentProps<"select"> & { of: SelectOptions }) {
  return (
    <FormField {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <div className="relative">
          <select
            className={clsx(FORM_CONTROL_CLASS, "h-8 appearance-none truncate pe-8")}
            {...wiring}
            {...props}
          >
            <SelectOptionList of={of} />
          </select>
          <ChevronDown className="pointer-events-none absolute end-2 top-2 size-4 text-muted" />
        </div>
      )}
    </FormField>
  );
}

export function Checkbox({ children, ...props }: ComponentProps<"input"> & { children: ReactNode }) {
  return (
    <label className="flex min-h-6 items-center gap-2">
      <input type="checkbox" className="size-4 shrink-0" {...props} />
      {children}
    </label>
  );
}

export function ToggleButton({
  pressed,
  className,
  ...props
}: ComponentProps<"button"> & { pressed: boolean }) {
  const look = pressed ? "border-accent bg-accent/10 text-accent" : "text-muted hover:bg-sunken";
  return (
    <button
      type="button"
      aria-pressed={pressed}
      className={clsx("h-7 rounded-full border px-2.5 text-xs font-medium", look, className)}
      {...props}
    />
  );
}

/** A group of toggle buttons, of which any number can be selected. */
export function MultiToggleGroup<T extends string>({
  label,
  of,
  value,
  onChange,
}: {
  label: string;
  of: [T, string][];
  value: T[];
  onChange: (value: T[]) => void;
}) {
  return (
    <fieldset>
      <legend className="mb-1 font-medium">{label}</legend>
      <div className="flex flex-wrap gap-1.5">
        {of.map(([choice, words]) => (
          <ToggleButton
            key={choice}
            pressed={value.includes(choice)}
            onClick={() =>
              onChange(
                value.includes(choice) ? value.filter((other) => other !== choice) : [...value, choice],
              )
            }
          >
            {words}
          </ToggleButton>
        ))}
      </div>
    </fieldset>
  );
}

/** A row of buttons, of which exactly one is selected. */
export function SegmentedControl({
  label,
  of,
  value,
  wraps,
  onChange,
}: {
  label: string;
  /**
   * Wraps the buttons onto more lines, for use in a narrow column. Otherwise they scroll sideways if they do
   * not fit.
   */
  wraps?: boolean;
  of: [string, string][];
  value: string;
  onChange: (value: string) => void;
}) {
  return (
    <div
      role="group"
      aria-label={label}
      className={clsx(
        "flex max-w-full [scrollbar-width:none] gap-0.5 overflow-x-auto rounded-lg bg-sunken p-0.5",
        wraps && "md:flex-wrap",
      )}
    >
      {of.map(([choice, words]) => (
        <button
          key={choice}
          type="button"
          aria-pressed={choice === value}
          onClick={() => onChange(choice)}
          className="h-7 flex-1 rounded-md px-2.5 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-xs"
        >
          {words}
        </button>
      ))}
    </div>
  );
}

export function parseCommaList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function parseLineList(text: string): string[] {
  return text
    .split("\n")
    .map((item) => item.trim())
    .filter(Boolean);
}
