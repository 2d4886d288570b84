import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { formatCount } from "@/lib/domain/text";
import { RowActions } from "../agenda/row-actions";
import { useApiMutation } from "../data/use-api-mutation";
import { useDomain, useCan } from "../data/session";
import { Button } from "../ui/button";
import { useMoveCaseById } from "./case-actions";

export function SomedayItemActions({
  item: { id, kind, title, version },
  onKeep,
}: {
  item: AgendaItem;
  onKeep?: () => void;
}) {
  const act = useApiMutation();
  const move = useMoveCaseById();
  if (!useCan("updateCase")) return null;
  const start = () => {
    if (kind === "case") move(id, "todo");
    else if (kind === "idea") void act("fileInboxItem", { id, as: "task" }, { done: "It is now a to-do" });
    else void act("updateTask", { id, someday: false }, { done: "It is among the unplanned" });
  };
  const cancel = () => {
    if (kind === "case") move(id, "dropped");
    else if (kind === "idea") void act("fileInboxItem", { id, as: "archived" }, { done: "Archived" });
    else
      void act(
        "moveTask",
        { id, expectedVersion: version, to: "cancelled", reason: "It is no longer wanted" },
        { done: "Cancelled" },
      );
  };
  return (
    <RowActions title={title} main={[["Cancel", cancel], onKeep && ["Keep", onKeep], ["Start", start]]} />
  );
}

export function CancelPutAsideTasksButton({ count }: { count: number }) {
  const act = useApiMutation();
  const domain = useDomain();
  if (!useCan("cancelAsideTasks") || count === 0) return null;
  return (
    <Button
      look="quiet"
      onClick={() =>
        void act("cancelAsideTasks", { domain }, { done: `Cancelled ${formatCount(count, "to-do")}` })
      }
    >
      Cancel all that was put aside ({count})
    </Button>
  );
}
