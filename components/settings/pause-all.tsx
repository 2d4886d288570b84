import { Pause } from "lucide-react";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useHasPermission } from "../data/session";
import { Button } from "../ui/button";

export const PAUSING_ALL = {
  done: "All agents are paused, and their claims are revoked",
  undone: "Agents can claim again. The claims that were revoked stay revoked.",
};

export const RESUMING_ALL = { done: "Agents can claim again", undone: PAUSING_ALL.done };

/** A button that pauses every agent. The button to resume them is in the banner that then appears. */
export function PauseAllAgentsButton({ look }: { look?: "quiet" }) {
  const act = useApiMutation();
  const { agentsPaused } = useSession().settings;
  if (!useHasPermission("updateSettings") || agentsPaused) return null;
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
