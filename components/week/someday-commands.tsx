import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { counted } from "@/lib/domain/text";
import { Commands } from "../agenda/commands";
import { useAct } from "../data/act";
import { useDomain, useMay } from "../data/desk";
import { Button } from "../ui/button";
import { useMoveCase } from "./case-commands";

export function SomedayCommands({
  item: { id, kind, title },
  onKeep,
}: {
  item: AgendaItem;
  onKeep?: () => void;
}) {
  const act = useAct();
  const move = useMoveCase();
  if (!useMay("updateCase")) return null;
  const start = () => {
    if (kind === "case") move(id, "todo");
    else if (kind === "idea") void act("fileInboxItem", { id, as: "task" }, { done: "It is now a to-do" });
    else void act("updateTask", { id, someday: false }, { done: "It is among the unplanned" });
  };
  const cancel = () => {
    if (kind === "case") move(id, "dropped");
    else if (kind === "idea") void act("fileInboxItem", { id, as: "archived" }, { done: "Archived" });
    else
      void act("moveTask", { id, to: "cancelled", reason: "It is no longer wanted" }, { done: "Cancelled" });
  };
  return <Commands title={title} main={[["Cancel", cancel], onKeep && ["Keep", onKeep], ["Start", start]]} />;
}

export function CancelAside({ count }: { count: number }) {
  const act = useAct();
  const domain = useDomain();
  if (!useMay("cancelAsideTasks") || count === 0) return null;
  return (
    <Button
      look="quiet"
      onClick={() =>
        void act("cancelAsideTasks", { domain }, { done: `Cancelled ${counted(count, "to-do")}` })
      }
    >
      Cancel all that was put aside ({count})
    </Button>
  );
}
