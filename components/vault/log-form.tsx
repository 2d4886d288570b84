import { useApiMutation } from "../data/use-api-mutation";
import { TextField } from "../ui/fields";
import { Form, SubmitButton } from "../ui/form";

export function AddNoteLogForm({ path }: { path: string }) {
  const act = useApiMutation();
  return (
    <Form
      resetOnSuccess
      draft={`log ${path}`}
      className="flex flex-wrap items-start gap-2"
      submit={(typed) =>
        act(
          "writeNote",
          { action: "log", path, text: typed.text("text") },
          { quiet: true, done: "Added to the Log" },
        )
      }
    >
      <TextField
        hideLabel
        label="A line for the Log"
        name="text"
        placeholder="A line for the Log, dated today"
        className="flex-1"
      />
      <SubmitButton look="plain">Add to the Log</SubmitButton>
    </Form>
  );
}
