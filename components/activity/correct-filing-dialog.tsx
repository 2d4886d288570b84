import type { MessageRow } from "@/lib/contracts/views/messages";
import { refuseField } from "@/lib/domain/decision";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { useOpenCases } from "../card/open-cases";
import { useFormMutation } from "../data/use-api-mutation";
import { PersonPicker } from "../intake/person-field";
import { cardOptions } from "../labels/labels";
import { SelectField } from "../ui/fields";
import type { FormValues } from "../ui/form";
import { FormDialog } from "../ui/form-dialog";

export function CorrectFilingDialog({ message, onClose }: { message: MessageRow; onClose: () => void }) {
  const act = useFormMutation();
  const others = useOpenCases().filter(({ id }) => id !== message.caseId);
  const linked = message.entityNotes.map((path): [string, string] => [path, noteNameFromPath(path)]);
  const correct = (typed: FormValues) => {
    const [caseId, person] = [typed.optional("caseId"), typed.optional("person")];
    if (!caseId && !person) return refuseField("caseId", "Choose a case or a person.");
    return act(
      "correctMessage",
      { id: message.id, caseId, person, insteadOf: person && typed.optional("insteadOf") },
      "Corrected",
    );
  };
  return (
    <FormDialog
      title="Correct it"
      about={message.title}
      button="Correct it"
      submit={correct}
      onClose={onClose}
    >
      <SelectField
        label="It belongs to"
        name="caseId"
        help="Its open to-dos go with it."
        of={[["", message.caseId ? "The case that it is in" : "No case"], ...cardOptions(others)]}
      />
      <PersonPicker label="It concerns" name="person" />
      {linked.length > 0 && (
        <SelectField label="Instead of" name="insteadOf" of={[...linked, ["", "Nobody: add them"]]} />
      )}
    </FormDialog>
  );
}
