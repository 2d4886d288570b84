import type { Decision } from "@/lib/domain/decision";
import { Dialog } from "./dialog";
import { Actions, Form, Submit } from "./form";

interface Props {
  title: string;
  about: string;
  verb: string;
  confirm: () => Promise<Decision<unknown>>;
  onClose: () => void;
}

/** For a step that Undo cannot take back. */
export function ConfirmDialog({ title, about, verb, confirm, onClose }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form submit={confirm} onDone={onClose}>
        <p className="text-muted">{about}</p>
        <Actions>
          <Submit look="danger">{verb}</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
