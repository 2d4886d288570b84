import type { CaseView } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { Checkbox } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";

interface Props {
  card: CaseView;
  send: (revive: string[]) => Promise<Decision<unknown>>;
  onClose: () => void;
}

export function ReviveCaseDialog({ card, send, onClose }: Props) {
  return (
    <FormDialog
      title="Bring its tasks back too?"
      about={`${card.ref} ${card.title}`}
      button="Revive the case"
      submit={(typed) => send(typed.all("revive"))}
      onClose={onClose}
    >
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
    </FormDialog>
  );
}
