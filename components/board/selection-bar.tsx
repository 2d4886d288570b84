import { X } from "lucide-react";
import { useState } from "react";
import { formatCount } from "@/lib/domain/text";
import { useKeyboardShortcuts } from "../data/use-keyboard-shortcuts";
import { SearchableListDialog, matchesWordPrefixes } from "../palette/searchable-list";
import { usePaletteCommands } from "../palette/commands";
import { Button, IconButton } from "../ui/button";
import { useCardSelection } from "./selection";

/** A property, such as priority, that can be set on all the selected cards at once. */
export interface BulkEditField {
  label: string;
  shortcut?: string;
  choices: [words: string, choose: () => unknown][];
}

export function BulkEditToolbar({ noun, fields }: { noun: string; fields: BulkEditField[] }) {
  const { count, clear } = useCardSelection();
  const [open, setOpen] = useState<string>();
  const opened = fields.find(({ label }) => label === open);
  const selected = `${formatCount(count, noun)} selected`;
  useKeyboardShortcuts({
    Escape: clear,
    ...Object.fromEntries(
      fields.flatMap(({ label, shortcut }) => (shortcut ? [[shortcut, () => setOpen(label)]] : [])),
    ),
  });
  usePaletteCommands(() =>
    fields.flatMap(({ label, shortcut, choices }) =>
      choices.map(([choice, run]) => ({
        group: selected,
        label: `${label}: ${choice}`,
        rare: !shortcut,
        run,
      })),
    ),
  );

  return (
    <div
      role="group"
      aria-label="Selection"
      className="absolute inset-x-3 bottom-6 z-10 mx-auto flex w-fit animate-fade flex-wrap items-center justify-center gap-1 rounded-xl border bg-surface py-1.5 ps-4 pe-2 shadow-xl"
    >
      <span role="status" className="me-2 font-medium">
        {selected}
      </span>
      {fields.map(({ label, shortcut }) => (
        <Button
          key={label}
          look="quiet"
          shortcut={shortcut}
          aria-haspopup="dialog"
          onClick={() => setOpen(label)}
        >
          {label}
        </Button>
      ))}
      {opened && <BulkValuePicker {...opened} onClose={() => setOpen(undefined)} />}
      <IconButton label="Clear the selection" icon={X} onClick={clear} />
    </div>
  );
}

function BulkValuePicker({ label, choices, onClose }: BulkEditField & { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  return (
    <SearchableListDialog
      title={label}
      placeholder={`${label}…`}
      typed={typed}
      onType={setTyped}
      choices={choices.flatMap(([words, run], at) =>
        matchesWordPrefixes(words, typed) ? { value: String(at), words, run } : [],
      )}
      onClose={onClose}
    />
  );
}
