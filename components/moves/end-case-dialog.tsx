import type { Input } from "@/lib/contracts/operations";
import type { CardName, CaseRow } from "@/lib/contracts/views/cards";
import type { Decision } from "@/lib/domain/decision";
import { useOpenCases } from "../card/open-cases";
import { Dialog } from "../ui/dialog";
import { SelectField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";

export type OpenTask = CardName & { todo: boolean };

type Decisions = NonNullable<Input<"updateCase">["openTasks"]>;

interface Props {
  card: CaseRow;
  dropping: boolean;
  open: OpenTask[];
  send: (decisions: Decisions) => Promise<Decision<unknown>>;
  onClose: () => void;
}

export function EndCaseDialog({ card, dropping, open, send, onClose }: Props) {
  const elsewhere = useOpenCases().flatMap((other): [string, string][] =>
    other.id === card.id ? [] : [[other.id, `Move it to ${other.title}`]],
  );
  const choices: [string, string][] = [
    ["", "Keep it, outside any case"],
    ["cancel", "Cancel it"],
    ...elsewhere,
  ];

  return (
    <Dialog title="Some of its tasks are still open" about={`${card.ref} ${card.title}`} onClose={onClose}>
      <Form submit={(typed) => send(open.map(({ id }) => decision(id, typed.text(id))))} onDone={onClose}>
        {open.map((task) => (
          <SelectField
            key={task.id}
            label={`${task.ref} ${task.title}`}
            name={task.id}
            defaultValue={dropping ? "cancel" : undefined}
            of={task.todo ? [["complete", "It is done"], ...choices] : choices}
          />
        ))}
        <Actions>
          <Submit>End the case</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

function decision(taskId: string, choice: string): Decisions[number] {
  return choice === "complete" || choice === "cancel"
    ? { taskId, action: choice }
    : { taskId, action: "move", caseId: choice || null };
}
