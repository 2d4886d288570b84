import { Pause } from "lucide-react";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { useCan, useSettings } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { Button } from "../ui/button";

export const PAUSING_ALL = {
  done: "All agents are paused, and their claims are revoked",
  undone: "Agents can claim again. The claims that were revoked stay revoked.",
};

export const RESUMING_ALL = { done: "Agents can claim again", undone: PAUSING_ALL.done };

/** A button that pauses every agent. The button to resume them is in the banner that then appears. */
export function PauseAllAgentsButton({ look }: { look?: "quiet" }) {
  const act = useApiMutation();
  const { agentsPaused } = useSettings();
  if (!useCan("updateSettings") || agentsPaused) return null;
  return (
    <Button
      look={look}
      icon={Pause}
      onClick={() => void act("updateSettings", { agentsPaused: true }, PAUSING_ALL)}
    >
      Pause all agents
    </Button>
  );
}

export function PauseAgentButton({ agent: { id, name, paused } }: { agent: ParticipantView }) {
  const act = useApiMutation();
  if (!useCan("updateParticipant")) return null;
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
