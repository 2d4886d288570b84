import { useFormMutation } from "../data/use-api-mutation";
import { OneLineForm } from "../ui/one-line-form";

export function AddNoteLogForm({ path }: { path: string }) {
  const act = useFormMutation();
  return (
    <OneLineForm
      resetOnSuccess
      draft={`log ${path}`}
      label="A line for the Log"
      name="text"
      placeholder="A line for the Log, dated today"
      button="Add to the Log"
      submit={(typed) =>
        act("writeNote", { action: "log", path, text: typed.text("text") }, "Added to the Log")
      }
    />
  );
}
