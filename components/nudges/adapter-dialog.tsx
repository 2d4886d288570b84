import type { AdapterName } from "@/lib/domain/nudges/adapter";
import { ADAPTER_NAMES } from "@/lib/domain/nudges/nudge";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { lineList, TextArea, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";

type Placed = Exclude<AdapterName, "desktop">;

const TOKEN_FILE = {
  field: "tokenFile",
  label: "File with a token",
  help: "Optional. It is sent as a bearer token.",
};

const FIELDS: Record<Placed, { field: string; label: string; help: string }[]> = {
  reminders: [{ field: "list", label: "List", help: "Exactly one list in Reminders must have this name." }],
  ntfy: [
    { field: "server", label: "Server", help: "Such as https://ntfy.sh, without the topic." },
    { field: "topic", label: "Topic", help: "On a public server, whoever guesses it can read it." },
    TOKEN_FILE,
  ],
  webhook: [
    { field: "url", label: "Address", help: "It is posted key, title, message and url." },
    TOKEN_FILE,
  ],
  command: [
    {
      field: "command",
      label: "Program and arguments",
      help: "One on each line. No shell is used, and the nudge comes as JSON on standard input.",
    },
  ],
};

export function AdapterDialog({ name, onClose }: { name: Placed; onClose: () => void }) {
  const act = useAct();
  const { adapters } = useDesk().settings;
  const present: Record<string, string | string[] | boolean | undefined> = adapters[name] ?? {};
  const Input = name === "command" ? TextArea : TextField;
  const save = (typed: Typed) => {
    const values = FIELDS[name].map(({ field }) => {
      const text = typed.text(`adapters.${name}.${field}`);
      return [
        field,
        field === "command" ? lineList(text) : field === "tokenFile" ? text || undefined : text,
      ] as const;
    });
    return act(
      "updateSettings",
      { adapters: { ...adapters, [name]: { ...Object.fromEntries(values), live: false } } },
      { quiet: true, done: `${ADAPTER_NAMES[name]} is in dry run` },
    );
  };
  return (
    <Dialog
      title={ADAPTER_NAMES[name]}
      about="It starts in dry run. Test it to see what it would send, then turn it on."
      onClose={onClose}
    >
      <Form submit={save} onDone={onClose}>
        {FIELDS[name].map(({ field, label, help }, index) => (
          <Input
            key={field}
            autoFocus={index === 0}
            label={label}
            help={help}
            name={`adapters.${name}.${field}`}
            defaultValue={[present[field] ?? ""].flat().join("\n")}
          />
        ))}
        <Actions>
          <Submit>Save</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
