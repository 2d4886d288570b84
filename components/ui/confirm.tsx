import type { Decision } from "@/lib/domain/decision";
import { Dialog } from "./dialog";
import { FormButtonRow, Form, SubmitButton } from "./form";

interface Props {
  title: string;
  about: string;
  verb: string;
  confirm: () => Promise<Decision<unknown>>;
  onClose: () => void;
}

/** A dialog that asks for confirmation before an action that cannot be undone. */
export function ConfirmDialog({ title, about, verb, confirm, onClose }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form data-decides submit={confirm} onDone={onClose}>
        <p className="text-muted">{about}</p>
        <FormButtonRow>
          <SubmitButton look="danger">{verb}</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
