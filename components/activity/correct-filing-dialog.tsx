import type { MessageRow } from "@/lib/contracts/views/messages";
import { refuseField } from "@/lib/domain/decision";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { useOpenCases } from "../card/open-cases";
import { useApiMutation } from "../data/use-api-mutation";
import { PersonPicker } from "../intake/person-field";
import { Dialog } from "../ui/dialog";
import { SelectField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { cardsToSelectOptions } from "../labels/intake";

export function CorrectFilingDialog({ message, onClose }: { message: MessageRow; onClose: () => void }) {
  const act = useApiMutation();
  const others = useOpenCases().filter(({ id }) => id !== message.caseId);
  const linked = message.entityNotes.map((path): [string, string] => [path, noteNameFromPath(path)]);
  const correct = (typed: FormValues) => {
    const [caseId, person] = [typed.optional("caseId"), typed.optional("person")];
    if (!caseId && !person) return Promise.resolve(refuseField("caseId", "Choose a case or a person."));
    return act(
      "correctMessage",
      { id: message.id, caseId, person, insteadOf: person && typed.optional("insteadOf") },
      { quiet: true, done: "Corrected" },
    );
  };
  return (
    <Dialog title="Correct it" about={message.title} onClose={onClose}>
      <Form submit={correct} onDone={onClose}>
        <SelectField
          label="It belongs to"
          name="caseId"
          help="Its open to-dos go with it."
          of={[["", message.caseId ? "The case that it is in" : "No case"], ...cardsToSelectOptions(others)]}
        />
        <PersonPicker label="It concerns" name="person" />
        {linked.length > 0 && (
          <SelectField label="Instead of" name="insteadOf" of={[...linked, ["", "Nobody: add them"]]} />
        )}
        <FormButtonRow>
          <SubmitButton>Correct it</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
