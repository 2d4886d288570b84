import clsx from "clsx";
import { X } from "lucide-react";
import { useState } from "react";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { IconButton } from "../ui/button";
import { FORM_CONTROL_CLASS } from "../ui/fields";
import { FormField } from "../ui/form";
import { NotePicker } from "../vault/note-picker";

interface Props {
  label: string;
  name: string;
  help?: string;
  defaultValue?: string | undefined;
}

/** A form field for choosing a person's note. The submitted value is the note's path. */
export function PersonPicker({ label, name, help, defaultValue = "" }: Props) {
  const [path, setPath] = useState(defaultValue);
  const [picking, setPicking] = useState(false);
  return (
    <FormField label={label} name={name} help={help}>
      {({ id }) => (
        <div className="flex items-center gap-1">
          <input type="hidden" name={name} value={path} />
          <button
            id={id}
            type="button"
            className={clsx(FORM_CONTROL_CLASS, "h-8 truncate text-start", !path && "text-muted")}
            onClick={() => setPicking(true)}
          >
            {path ? noteNameFromPath(path) : "Choose a note…"}
          </button>
          {path && <IconButton label={`Clear “${label}”`} icon={X} onClick={() => setPath("")} />}
          {picking && (
            <NotePicker wholeNotes onPick={(note) => setPath(note.path)} onClose={() => setPicking(false)} />
          )}
        </div>
      )}
    </FormField>
  );
}
