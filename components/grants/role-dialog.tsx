import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { ASSIGNABLE_ROLES } from "@/lib/domain/auth/actor";
import { useApiMutation } from "../data/use-api-mutation";
import { Dialog } from "../ui/dialog";
import { SelectField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";
import { ROLE_DESCRIPTIONS } from "../labels/labels";

export function AssignRoleDialog({
  participant,
  onClose,
}: {
  participant: ParticipantView;
  onClose: () => void;
}) {
  const act = useApiMutation();
  const { id, name } = participant;
  const [role, setRole] = useState(
    ASSIGNABLE_ROLES.find((given) => given === participant.role) ?? "observer",
  );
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
          help={`${ROLE_DESCRIPTIONS[role].may}.`}
          of={ASSIGNABLE_ROLES.map((given): [string, string] => [given, ROLE_DESCRIPTIONS[given].label])}
          value={role}
          onChange={({ target }) => setRole(target.value as typeof role)}
        />
        <FormButtonRow>
          <SubmitButton>Give the role</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
