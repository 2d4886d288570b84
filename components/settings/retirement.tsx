import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { refuseField } from "@/lib/domain/decision";
import { useApiMutation } from "../data/use-api-mutation";
import { useAllParticipants, useActiveParticipants } from "../data/queries";
import { ParticipantRunsDialog } from "../leases/runs-dialog";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton, type FormValues } from "../ui/form";
import { ListRow, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { PredecessorsAndSuccessor } from "./succession";

interface Props {
  participant: ParticipantView;
  onClose: () => void;
}

export function RetireParticipantDialog({ participant: { id, name }, onClose }: Props) {
  const act = useApiMutation();
  const retire = async (typed: FormValues) => {
    const successorId = typed.optional("successorId");
    const retired = await act(
      "retireParticipant",
      { id, reason: typed.optional("reason") },
      { quiet: true, done: `${name} is retired` },
    );
    // Retiring removes the participant's row and this dialog with it, so a refusal to name the successor is
    // shown as a toast.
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
        <FormButtonRow>
          <SubmitButton look="danger">Retire</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

export function RetiredParticipantsSection() {
  const retired = useAllParticipants().filter(({ retiredAt }) => retiredAt);
  if (retired.length === 0) return null;
  return (
    <PageSection title="Retired">
      <RowList>
        {retired.map((participant) => (
          <RetiredRow key={participant.id} participant={participant} />
        ))}
      </RowList>
    </PageSection>
  );
}

function RetiredRow({ participant }: Pick<Props, "participant">) {
  const [open, setOpen] = useState<"runs" | "successor">();
  const close = () => setOpen(undefined);
  const { name, retiredAt, successor } = participant;
  return (
    <ListRow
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
        <span className="text-xs text-muted">retired {retiredAt && <TimeAgo at={retiredAt} />}</span>
      </p>
      <PredecessorsAndSuccessor participant={participant} />
      {open === "runs" && <ParticipantRunsDialog of={participant} onClose={close} />}
      {open === "successor" && <SuccessorDialog participant={participant} onClose={close} />}
    </ListRow>
  );
}

function SuccessorDialog({ participant: { id, name }, onClose }: Props) {
  const act = useApiMutation();
  const save = async (typed: FormValues) => {
    const successorId = typed.text("successorId");
    if (!successorId) return refuseField("successorId", "Choose who takes over.");
    return act("nameSuccessor", { id, successorId }, { quiet: true, done: `${name} has a successor` });
  };
  return (
    <Dialog title={`Who takes over from ${name}?`} onClose={onClose}>
      <Form onDone={onClose} submit={save}>
        <SuccessorField of={id} unchosen="Choose…" />
        <FormButtonRow>
          <SubmitButton>Name the successor</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}

function SuccessorField({ of, unchosen }: { of: string; unchosen: string }) {
  const others = useActiveParticipants().filter(({ id, role }) => id !== of && role !== "owner");
  return (
    <SelectField
      label="Successor"
      name="successorId"
      help="They get the open tasks, and none of the grants."
      of={[["", unchosen], ...others.map(({ id, name }): [string, string] => [id, name])]}
    />
  );
}
