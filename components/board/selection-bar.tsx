import { X } from "lucide-react";
import { useState } from "react";
import { counted } from "@/lib/domain/text";
import { useKeys } from "../data/use-keys";
import { Choices, matches } from "../palette/choices";
import { useCommands } from "../palette/commands";
import { Button, IconButton } from "../ui/button";
import { useSelection } from "./selection";

/** Something that can be set on all the selected cards. */
export interface Setter {
  label: string;
  shortcut?: string;
  choices: [words: string, choose: () => unknown][];
}

/** Shown while cards are selected. */
export function SelectionBar({ noun, setters }: { noun: string; setters: Setter[] }) {
  const { count, clear } = useSelection();
  const [open, setOpen] = useState<string>();
  const opened = setters.find(({ label }) => label === open);
  const selected = `${counted(count, noun)} selected`;
  useKeys({
    Escape: clear,
    ...Object.fromEntries(
      setters.flatMap(({ label, shortcut }) => (shortcut ? [[shortcut, () => setOpen(label)]] : [])),
    ),
  });
  useCommands(() =>
    setters.flatMap(({ label, shortcut, choices }) =>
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
      {setters.map(({ label, shortcut }) => (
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
      {opened && <Picker setter={opened} onClose={() => setOpen(undefined)} />}
      <IconButton label="Clear the selection" icon={X} onClick={clear} />
    </div>
  );
}

function Picker({ setter: { label, choices }, onClose }: { setter: Setter; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  return (
    <Choices
      title={label}
      placeholder={`${label}…`}
      typed={typed}
      onType={setTyped}
      choices={choices.flatMap(([words, run], at) =>
        matches(words, typed) ? { value: String(at), words, run } : [],
      )}
      onClose={onClose}
    />
  );
}
