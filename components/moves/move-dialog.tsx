import type { Input } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { distinct } from "@/lib/domain/values";
import { isTodo } from "@/lib/domain/work/policy";
import type { Status } from "@/lib/domain/work/task";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { CloseoutFields, readCloseout } from "./closeout";
import { readWait, WaitFields } from "./wait-fields";

interface Props {
  tasks: TaskRow[];
  to: Status;
  needs: "wait" | "reason" | "closeout";
  send: (more: Partial<Input<"moveTask">>) => Promise<Decision<unknown>>;
  onClose: () => void;
}

export function MoveDialog({ tasks, to, needs, send, onClose }: Props) {
  const [these, the] =
    tasks.length > 1 ? [`these ${tasks.length} tasks`, "the tasks"] : ["this task", "the task"];
  const holders = distinct(tasks.flatMap(({ lease }) => lease?.holder.name ?? []));
  const { title, button, fields, read } = {
    wait: {
      title: to === "blocked" ? "What is blocking it?" : "What is it waiting on?",
      button: "Set it aside",
      fields: <WaitFields todo={tasks.every(isTodo)} />,
      read: (typed: Typed) => ({ wait: readWait(typed) }),
    },
    reason: {
      title: `Cancel ${these}?`,
      button: `Cancel ${the}`,
      fields: <TextField label="Why" name="reason" />,
      read: (typed: Typed) => ({ reason: typed.optional("reason") }),
    },
    closeout: {
      title: `Close ${these}`,
      button: `Close ${the}`,
      fields: <CloseoutFields linked={tasks.flatMap(({ noteRefs }) => noteRefs)} />,
      read: (typed: Typed) => ({ closeout: readCloseout(typed) }),
    },
  }[needs];

  return (
    <Dialog
      title={title}
      about={tasks.map(({ ref, title: name }) => `${ref} ${name}`).join(", ")}
      onClose={onClose}
    >
      <Form submit={(typed) => send(read(typed))} onDone={onClose}>
        {fields}
        {holders.map((name) => (
          <p key={name} className="text-muted">
            This ends the claim that {name} holds.
          </p>
        ))}
        <Actions>
          <Submit>{button}</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
