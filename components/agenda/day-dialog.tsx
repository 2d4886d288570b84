import type { Day } from "@/lib/domain/agenda/time";
import type { Decision } from "@/lib/domain/decision";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";

interface Props {
  title: string;
  about: string;
  field: string;
  day: Day | undefined;
  save: (day: Day) => Promise<Decision<unknown>>;
  onClose: () => void;
}

export function PickDayDialog({ title, about, field, day, save, onClose }: Props) {
  return (
    <Dialog title={title} about={about} onClose={onClose}>
      <Form submit={(typed) => save(typed.text(field))} onDone={onClose}>
        <TextField label="Day" name={field} type="date" defaultValue={day} />
        <FormButtonRow>
          <SubmitButton>Save</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
