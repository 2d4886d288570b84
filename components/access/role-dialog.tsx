import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { GIVEN_ROLES } from "@/lib/domain/authority/actor";
import { useAct } from "../data/act";
import { Dialog } from "../ui/dialog";
import { SelectField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { ROLE } from "../words/labels";

export function RoleDialog({ participant, onClose }: { participant: ParticipantView; onClose: () => void }) {
  const act = useAct();
  const { id, name } = participant;
  const [role, setRole] = useState(GIVEN_ROLES.find((given) => given === participant.role) ?? "observer");
  return (
    <Dialog title={`Give ${name} a role`} about="It replaces any role that they have now." onClose={onClose}>
      <Form
        onDone={onClose}
        submit={() =>
          act("updateParticipant", { id, role }, { quiet: true, done: `${name} has the ${role} role` })
        }
      >
        <SelectField
          label="Role"
          name="role"
          help={`${ROLE[role].may}.`}
          of={GIVEN_ROLES.map((given): [string, string] => [given, ROLE[given].label])}
          value={role}
          onChange={({ target }) => setRole(target.value as typeof role)}
        />
        <Actions>
          <Submit>Give the role</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
