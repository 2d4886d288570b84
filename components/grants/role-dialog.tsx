import { useState } from "react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { ASSIGNABLE_ROLES } from "@/lib/domain/auth/actor";
import { useFormMutation } from "../data/use-api-mutation";
import { ROLE_DESCRIPTIONS, ROLE_OPTIONS } from "../labels/labels";
import { SelectField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";

export interface ParticipantDialogProps {
  participant: ParticipantView;
  onClose: () => void;
}

export function AssignRoleDialog({ participant, onClose }: ParticipantDialogProps) {
  const act = useFormMutation();
  const { id, name } = participant;
  const [role, setRole] = useState(
    ASSIGNABLE_ROLES.find((given) => given === participant.role) ?? "observer",
  );
  return (
    <FormDialog
      title={`Give ${name} a role`}
      about="It replaces any role that they have now."
      button="Give the role"
      submit={() => act("updateParticipant", { id, role }, `${name} has the ${role} role`)}
      onClose={onClose}
    >
      <SelectField
        label="Role"
        name="role"
        help={`${ROLE_DESCRIPTIONS[role].may}.`}
        of={ROLE_OPTIONS}
        value={role}
        onValue={setRole}
      />
    </FormDialog>
  );
}
