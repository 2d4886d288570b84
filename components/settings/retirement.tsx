import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { refuseField } from "@/lib/domain/decision";
import { useAct } from "../data/act";
import { useEverybody, useParticipants } from "../data/queries";
import { RunsDialog } from "../leases/runs-dialog";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Row, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { Succession } from "./succession";

interface Props {
  participant: ParticipantView;
  onClose: () => void;
}

export function RetireDialog({ participant: { id, name }, onClose }: Props) {
  const act = useAct();
  const retire = async (typed: Typed) => {
    const successorId = typed.optional("successorId");
    const retired = await act(
      "retireParticipant",
      { id, reason: typed.optional("reason") },
      { quiet: true, done: `${name} is retired` },
    );
    // The dialog goes with the participant's row, so a refusal of this second step is a toast.
    if (retired.ok && successorId) await act("nameSuccessor", { id, successorId });
    return retired;
  };
  return (
    <Dialog
      title={`Retire ${name}?`}
      about="Their access and claims end for good. What they did stays in the history."
      onClose={onClose}
    >
      <Form onDone={onClose} submit={retire}>
        <TextField label="Why (optional)" name="reason" />
        <SuccessorField of={id} unchosen="Nobody, for now" />
        <Actions>
          <Submit look="danger">Retire</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

export function Retired() {
  const retired = useEverybody().filter(({ retiredAt }) => retiredAt);
  if (retired.length === 0) return null;
  return (
    <Section title="Retired">
      <Rows>
        {retired.map((participant) => (
          <RetiredRow key={participant.id} participant={participant} />
        ))}
      </Rows>
    </Section>
  );
}

function RetiredRow({ participant }: Pick<Props, "participant">) {
  const [open, setOpen] = useState<"runs" | "successor">();
  const close = () => setOpen(undefined);
  const { name, retiredAt, successor } = participant;
  return (
    <Row
      actions={
        <>
          <Button look="quiet" aria-label={`Runs of ${name}`} onClick={() => setOpen("runs")}>
            Runs
          </Button>
          {!successor && <Button onClick={() => setOpen("successor")}>Name a successor…</Button>}
        </>
      }
    >
      <p>
        <bdi className="font-medium">{name}</bdi>{" "}
        <span className="text-xs text-muted">retired {retiredAt && <Ago at={retiredAt} />}</span>
      </p>
      <Succession participant={participant} />
      {open === "runs" && <RunsDialog of={participant} onClose={close} />}
      {open === "successor" && <SuccessorDialog participant={participant} onClose={close} />}
    </Row>
  );
}

function SuccessorDialog({ participant: { id, name }, onClose }: Props) {
  const act = useAct();
  const save = async (typed: Typed) => {
    const successorId = typed.text("successorId");
    if (!successorId) return refuseField("successorId", "Choose who takes over.");
    return act("nameSuccessor", { id, successorId }, { quiet: true, done: `${name} has a successor` });
  };
  return (
    <Dialog title={`Who takes over from ${name}?`} onClose={onClose}>
      <Form onDone={onClose} submit={save}>
        <SuccessorField of={id} unchosen="Choose…" />
        <Actions>
          <Submit>Name the successor</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}

function SuccessorField({ of, unchosen }: { of: string; unchosen: string }) {
  const others = useParticipants().filter(({ id, role }) => id !== of && role !== "owner");
  return (
    <SelectField
      label="Successor"
      name="successorId"
      help="They get the open tasks, and none of the grants."
      of={[["", unchosen], ...others.map(({ id, name }): [string, string] => [id, name])]}
    />
  );
}
