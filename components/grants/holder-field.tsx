import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { useSession, useHasPermission } from "../data/session";
import { useActiveParticipants } from "../data/queries";
import { SelectField, TextField } from "../ui/fields";

/**
 * Returns the participant chosen to receive a grant, or a placeholder for the preview if no participant
 * matches.
 */
export function useGrantHolder(holderId: string): Pick<ParticipantSummary, "name" | "kind"> {
  return (
    useActiveParticipants().find(({ id }) => id === holderId) ?? {
      name: holderId || "The holder",
      kind: "person",
    }
  );
}

export function GrantHolderField({
  value,
  onChange,
}: {
  value: string;
  onChange: (holderId: string) => void;
}) {
  const { me } = useSession();
  const others = useActiveParticipants().filter(({ id, role }) => id !== me.id && role !== "owner");
  const wiring = {
    label: "To",
    name: "holderId",
    value,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (!useHasPermission("listParticipants")) return <TextField {...wiring} placeholder="Their name" />;
  return (
    <SelectField
      {...wiring}
      of={[["", "Choose…"], ...others.map(({ id, name }): [string, string] => [id, name])]}
    />
  );
}
