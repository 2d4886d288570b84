import type { TaskRow } from "@/lib/contracts/views/cards";
import { Badge } from "../ui/badge";

export function TaskFlags({ task }: { task: TaskRow }) {
  return (
    <>
      {task.unverified && <Badge of={["Unverified", "warn"]} />}
      {task.imported && <Badge of={["Imported, not reviewed", "plain"]} />}
    </>
  );
}
