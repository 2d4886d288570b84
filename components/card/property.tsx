import clsx from "clsx";
import { type ReactNode, useState } from "react";
import type { Decision } from "@/lib/domain/decision";
import { useToday } from "../data/desk";
import { type Choices, Options } from "../ui/fields";
import { isComposing } from "../ui/form";
import { inWords } from "../words/labels";
import { sayDay } from "../words/time";

const BARE = "h-8 w-full min-w-0 truncate rounded-md bg-well px-2 enabled:hover:bg-sunken";

function Property({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-1">
      <span className="text-muted">{label}</span>
      {children}
    </label>
  );
}

export function SelectProperty<T extends string>({
  label,
  of,
  value,
  onChange,
}: {
  label: string;
  of: Choices;
  value: T;
  onChange: (value: T) => unknown;
}) {
  return (
    <Property label={label}>
      <select
        aria-label={label}
        className={`${BARE} appearance-none`}
        value={value}
        onChange={({ target }) => void onChange(target.value as T)}
      >
        <Options of={of} />
      </select>
    </Property>
  );
}

/** For a value that takes a dialog to change. */
export function ButtonProperty({
  label,
  value,
  none = "Never",
  onClick,
}: {
  label: string;
  value: string | null;
  none?: string;
  onClick: () => void;
}) {
  return (
    <Property label={label}>
      <button
        type="button"
        aria-label={`${label}: ${value ?? none.toLowerCase()}`}
        title={value ?? undefined}
        className={clsx(BARE, "text-start", !value && "text-muted")}
        onClick={onClick}
      >
        {value ?? none}
      </button>
    </Property>
  );
}

interface TextProps {
  label: string;
  type?: "text" | "date";
  value: string;
  onSave: (value: string) => Promise<Decision<unknown>>;
}

/** Saves on Enter or on leaving the field. Until that succeeds, what was typed stays, whatever arrives from the server. */
export function TextProperty({ label, type = "text", value, onSave }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const save = async ({ validity }: HTMLInputElement) => {
    // A date that is half typed reads as empty, which must not clear the real one.
    const settled = typed === undefined || typed === value || validity.badInput || (await onSave(typed)).ok;
    if (settled) setTyped((latest) => (latest === typed ? undefined : latest));
  };
  const shown = typed ?? value;
  const today = useToday();
  return (
    <Property label={label}>
      <span className="relative flex">
        <input
          type={type}
          aria-label={label}
          placeholder="None"
          className={clsx(BARE, "peer", type === "date" && "not-focus-within:opacity-0")}
          value={shown}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={({ target }) => void save(target)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && !isComposing(event)) void save(event.currentTarget);
          }}
        />
        {/* At rest a date reads as it does elsewhere, and not as the browser's mm/dd/yyyy. */}
        {type === "date" && (
          <span
            aria-hidden
            className={clsx(
              "pointer-events-none absolute inset-0 flex items-center rounded-md px-2 peer-focus-within:hidden peer-enabled:peer-hover:bg-sunken",
              !shown && "text-muted",
            )}
          >
            {shown ? inWords(sayDay(shown, today)) : "None"}
          </span>
        )}
      </span>
    </Property>
  );
}
