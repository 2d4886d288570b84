import type { CaseView } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { Dialog } from "../ui/dialog";
import { Checkbox } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";

interface Props {
  card: CaseView;
  send: (revive: string[]) => Promise<Decision<unknown>>;
  onClose: () => void;
}

export function ReviveCaseDialog({ card, send, onClose }: Props) {
  return (
    <Dialog title="Bring its tasks back too?" about={`${card.ref} ${card.title}`} onClose={onClose}>
      <Form submit={(typed) => send(typed.all("revive"))} onDone={onClose}>
        <fieldset className="space-y-1">
          <legend className="mb-1 text-muted">These were cancelled when it was dropped.</legend>
          {card.droppedTasks.map(({ id, ref, title }) => (
            <Checkbox key={id} name="revive" value={id} defaultChecked>
              <span className="wrap-anywhere">
                {ref} {title}
              </span>
            </Checkbox>
          ))}
        </fieldset>
        <FormButtonRow>
          <SubmitButton>Revive the case</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
