import { Pause } from "lucide-react";
import { useAct } from "../data/act";
import { useDesk, useMay } from "../data/desk";
import { Button } from "../ui/button";

/** The way back is in the banner that it raises. */
export function PauseAllButton({ look }: { look?: "quiet" }) {
  const act = useAct();
  const { agentsPaused } = useDesk().settings;
  if (!useMay("updateSettings") || agentsPaused) return null;
  const done = "Every agent’s claims are revoked";
  return (
    <Button
      look={look}
      icon={Pause}
      onClick={() => void act("updateSettings", { agentsPaused: true }, { done })}
    >
      Pause all agents
    </Button>
  );
}
