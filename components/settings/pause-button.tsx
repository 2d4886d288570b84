import type { ParticipantView } from "@/lib/contracts/views/people";
import { useApiMutation } from "../data/use-api-mutation";
import { useHasPermission } from "../data/session";
import { Button } from "../ui/button";

export function PauseAgentButton({ agent: { id, name, paused } }: { agent: ParticipantView }) {
  const act = useApiMutation();
  if (!useHasPermission("updateParticipant")) return null;
  const label = paused ? "Resume" : "Pause";
  const [stopped, free] = [`${name} is paused, and its claims are revoked`, `${name} can claim again`];
  const words = paused
    ? { done: free, undone: stopped }
    : { done: stopped, undone: `${free}. The claims that were revoked stay revoked.` };
  return (
    <Button
      aria-label={`${label} ${name}`}
      onClick={() => void act("updateParticipant", { id, paused: !paused }, words)}
    >
      {label}
    </Button>
  );
}
