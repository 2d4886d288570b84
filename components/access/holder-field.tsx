import type { Who } from "@/lib/contracts/views/people";
import { useDesk, useMay } from "../data/desk";
import { useParticipants } from "../data/queries";
import { SelectField, TextField } from "../ui/fields";

/** The chosen participant, or a stand-in that a preview can speak of. */
export function useHolder(holderId: string): Pick<Who, "name" | "kind"> {
  return (
    useParticipants().find(({ id }) => id === holderId) ?? { name: holderId || "The holder", kind: "person" }
  );
}

export function HolderField({ value, onChange }: { value: string; onChange: (holderId: string) => void }) {
  const { me } = useDesk();
  const others = useParticipants().filter(({ id, role }) => id !== me.id && role !== "owner");
  const wiring = {
    label: "To",
    name: "holderId",
    value,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (!useMay("listParticipants")) return <TextField {...wiring} placeholder="Their name" />;
  return (
    <SelectField
      {...wiring}
      of={[["", "Choose…"], ...others.map(({ id, name }): [string, string] => [id, name])]}
    />
  );
}
