import clsx from "clsx";
import { type ReactNode, useState } from "react";
import type { Decision } from "@/lib/domain/decision";
import { useToday } from "../data/session";
import { humaniseName } from "../labels/labels";
import { formatRelativeDay } from "../labels/time";
import { type SelectOptions, SelectOptionList } from "../ui/fields";
import { isKey } from "../ui/form";

const PROPERTY_CONTROL_CLASS = "h-8 w-full min-w-0 truncate rounded-md bg-well px-2 enabled:hover:bg-sunken";

function PropertyRow({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-1">
      <span className="text-muted">{label}</span>
      {children}
    </label>
  );
}

interface RowProps<T> {
  label: string;
  value: T;
}

export function SelectPropertyRow<T extends string>({
  label,
  of,
  value,
  onChange,
}: RowProps<T> & { of: SelectOptions; onChange: (value: T) => unknown }) {
  return (
    <PropertyRow label={label}>
      <select
        aria-label={label}
        className={`${PROPERTY_CONTROL_CLASS} appearance-none`}
        value={value}
        onChange={({ target }) => void onChange(target.value as T)}
      >
        <SelectOptionList of={of} />
      </select>
    </PropertyRow>
  );
}

/** A card property that is edited in a dialog. The value is shown as a button that opens the dialog. */
export function ButtonPropertyRow({
  label,
  value,
  none = "Never",
  onClick,
}: RowProps<string | null> & { none?: string; onClick: () => void }) {
  return (
    <PropertyRow label={label}>
      <button
        type="button"
        aria-label={`${label}: ${value ?? none.toLowerCase()}`}
        title={value ?? undefined}
        className={clsx(PROPERTY_CONTROL_CLASS, "text-start", !value && "text-muted")}
        onClick={onClick}
      >
        {value ?? none}
      </button>
    </PropertyRow>
  );
}

interface TextProps extends RowProps<string> {
  type?: "text" | "date";
  onSave: (value: string) => Promise<Decision<unknown>>;
}

/**
 * A text or date property that saves on Enter or on blur. The typed text stays until the save succeeds, even
 * if the server sends a new value.
 */
export function TextPropertyRow({ label, type = "text", value, onSave }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const save = async ({ validity }: HTMLInputElement) => {
    // A half-typed date input reports an empty value, which must not be saved over the real date.
    const settled = typed === undefined || typed === value || validity.badInput || (await onSave(typed)).ok;
    if (settled) setTyped((latest) => (latest === typed ? undefined : latest));
  };
  const shown = typed ?? value;
  const today = useToday();
  return (
    <PropertyRow label={label}>
      <span className="relative flex">
        <input
          type={type}
          aria-label={label}
          placeholder="None"
          className={clsx(PROPERTY_CONTROL_CLASS, "peer", type === "date" && "not-focus-within:opacity-0")}
          value={shown}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={({ target }) => void save(target)}
          onKeyDown={(event) => {
            if (isKey(event, "Enter")) void save(event.currentTarget);
          }}
        />
        {/*
         * While the input is not focused, show the date in Docket's usual format instead of the browser's
         * mm/dd/yyyy.
         */}
        {type === "date" && (
          <span
            aria-hidden
            className={clsx(
              "pointer-events-none absolute inset-0 flex items-center rounded-md px-2 peer-focus-within:hidden peer-enabled:peer-hover:bg-sunken",
              !shown && "text-muted",
            )}
          >
            {shown ? humaniseName(formatRelativeDay(shown, today)) : "None"}
          </span>
        )}
      </span>
    </PropertyRow>
  );
}
