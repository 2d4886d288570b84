import clsx from "clsx";
import { X } from "lucide-react";
import { useState } from "react";
import { noteName } from "@/lib/domain/work/note-ref";
import { IconButton } from "../ui/button";
import { CONTROL } from "../ui/fields";
import { Field } from "../ui/form";
import { NotePicker } from "../vault/note-picker";

interface Props {
  label: string;
  name: string;
  help?: string;
  defaultValue?: string | undefined;
}

/** Sends the path of a person's note. */
export function PersonField({ label, name, help, defaultValue = "" }: Props) {
  const [path, setPath] = useState(defaultValue);
  const [picking, setPicking] = useState(false);
  return (
    <Field label={label} name={name} help={help}>
      {({ id }) => (
        <div className="flex items-center gap-1">
          <input type="hidden" name={name} value={path} />
          <button
            id={id}
            type="button"
            className={clsx(CONTROL, "h-8 truncate text-start", !path && "text-muted")}
            onClick={() => setPicking(true)}
          >
            {path ? noteName(path) : "Choose a note…"}
          </button>
          {path && <IconButton label={`Clear “${label}”`} icon={X} onClick={() => setPath("")} />}
          {picking && (
            <NotePicker wholeNotes onPick={(note) => setPath(note.path)} onClose={() => setPicking(false)} />
          )}
        </div>
      )}
    </Field>
  );
}
