import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { useAct } from "../data/act";
import { useParticipants } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { Menu, type MenuItem } from "../ui/menu";
import { Row, Rows, Section } from "../ui/page";
import { ROLE } from "../words/labels";
import { AddParticipant } from "./add-participant";
import { PauseButton } from "./pause-button";
import { RetireDialog } from "./retirement";
import { type Secret, SecretDialog } from "./secret-dialog";
import { Succession } from "./succession";

export function Participants({ kind }: { kind: "agent" | "person" }) {
  const participants = useParticipants().filter((participant) => participant.kind === kind);
  return (
    <Section title={kind === "agent" ? "Agents" : "People"}>
      <Rows>
        {participants.map((participant) => (
          <Participant key={participant.id} participant={participant} />
        ))}
      </Rows>
      <AddParticipant kind={kind} />
    </Section>
  );
}

function Participant({ participant }: { participant: ParticipantView }) {
  const act = useAct();
  const [open, setOpen] = useState<"rename" | "token" | "retire" | Secret>();
  const { id, name, kind, role, paused } = participant;
  const close = () => setOpen(undefined);
  const rarer: MenuItem[] = [["Rename…", () => setOpen("rename")]];
  if (kind === "agent") rarer.push(["New token…", () => setOpen("token")]);
  if (role !== "owner") rarer.push(["Retire…", () => setOpen("retire")]);

  const makeLink = async () => {
    const link = await act("createSignInLink", { name: id });
    if (link.ok) setOpen({ name, url: link.value.url });
  };
  const replaceToken = async () => {
    const replaced = await act("replaceToken", { id }, { quiet: true });
    if (replaced.ok) setOpen(replaced.value);
    return replaced;
  };

  return (
    <Row
      actions={
        <>
          {kind === "person" && (
            <Button aria-label={`Sign-in link: ${name}`} onClick={() => void makeLink()}>
              Sign-in link
            </Button>
          )}
          {kind === "agent" && role === "worker" && <PauseButton agent={participant} />}
          <Menu label={`More for ${name}`} items={rarer} />
        </>
      }
    >
      <p className="flex min-h-8 flex-wrap items-center gap-2">
        <bdi className="font-medium">{name}</bdi>
        <Badge of={[ROLE[role].label, "plain"]} />
        {paused && <Badge of={["Paused", "warn"]} />}
      </p>
      <Succession participant={participant} />
      {typeof open === "object" && <SecretDialog secret={open} onClose={close} />}
      {open === "rename" && (
        <Dialog title={`Rename ${name}`} onClose={close}>
          <Form
            onDone={close}
            submit={(typed) => act("updateParticipant", { id, name: typed.text("name") }, { quiet: true })}
          >
            <TextField label="Name" name="name" defaultValue={name} />
            <Actions>
              <Submit>Rename</Submit>
            </Actions>
          </Form>
        </Dialog>
      )}
      {open === "token" && (
        <Dialog
          title={`Give ${name} a new token?`}
          about="Its present token stops working at once."
          onClose={close}
        >
          <Form submit={replaceToken}>
            <Actions>
              <Submit>Replace the token</Submit>
            </Actions>
          </Form>
        </Dialog>
      )}
      {open === "retire" && <RetireDialog participant={participant} onClose={close} />}
    </Row>
  );
}
