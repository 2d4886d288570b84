import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { useSession, useCan } from "../data/session";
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

export function GrantHolderField(props: { value: string; onValue: (holderId: string) => void }) {
  const { me } = useSession();
  const others = useActiveParticipants().filter(({ id, role }) => id !== me.id && role !== "owner");
  const field = { label: "To", name: "holderId", ...props };
  if (!useCan("listParticipants")) return <TextField {...field} placeholder="Their name" />;
  return <SelectField {...field} blank="Choose…" of={others.map(({ id, name }) => [id, name])} />;
}
