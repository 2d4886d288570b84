import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Field, type Labelled } from "./form";

export const CONTROL = "w-full rounded-md border border-edge/50 bg-surface px-2.5 aria-invalid:border-bad";

export function TextField({
  label,
  name,
  help,
  hideLabel,
  className,
  ...props
}: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <input dir="auto" autoComplete="off" className={clsx(CONTROL, "h-8")} {...wiring} {...props} />
      )}
    </Field>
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
}: Labelled & ComponentProps<"textarea"> & { compact?: boolean }) {
  return (
    <Field {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <textarea
          dir="auto"
          className={clsx(
            CONTROL,
            "field-sizing-content max-h-96 resize-none py-1.5",
            !compact && "min-h-16",
          )}
          {...wiring}
          {...props}
        />
      )}
    </Field>
  );
}

/** Values with the words shown for them, in order. */
export type Choices = Record<string, string> | [value: string, words: string][];

export function Options({ of }: { of: Choices }) {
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
}: Labelled & ComponentProps<"select"> & { of: Choices }) {
  return (
    <Field {...{ label, name, help, hideLabel, className }}>
      {(wiring) => (
        <div className="relative">
          <select className={clsx(CONTROL, "h-8 appearance-none truncate pe-8")} {...wiring} {...props}>
            <Options of={of} />
          </select>
          <ChevronDown className="pointer-events-none absolute end-2 top-2 size-4 text-muted" />
        </div>
      )}
    </Field>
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

export function Toggle({ pressed, className, ...props }: ComponentProps<"button"> & { pressed: boolean }) {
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

/** Any number of the choices. */
export function Toggles<T extends string>({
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
          <Toggle
            key={choice}
            pressed={value.includes(choice)}
            onClick={() =>
              onChange(
                value.includes(choice) ? value.filter((other) => other !== choice) : [...value, choice],
              )
            }
          >
            {words}
          </Toggle>
        ))}
      </div>
    </fieldset>
  );
}

/** Exactly one of a few choices. */
export function Segments({
  label,
  of,
  value,
  wraps,
  onChange,
}: {
  label: string;
  /** In a narrow column. Elsewhere they scroll if they do not fit. */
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

export function commaList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function lineList(text: string): string[] {
  return text
    .split("\n")
    .map((item) => item.trim())
    .filter(Boolean);
}
