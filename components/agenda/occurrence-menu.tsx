import { useState } from "react";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { useApiMutation } from "../data/use-api-mutation";
import { OverflowMenu } from "../ui/menu";
import { DeadlineDialog } from "./deadline-dialog";

export function isOpenOccurrence({ kind, repeats, dated, done, occurrence }: AgendaItem): boolean {
  return kind === "todo" && repeats === true && dated === "dueOn" && !done && occurrence !== undefined;
}

/** Moves or skips one occurrence of a repeating to-do, which may be one that is still to come. */
export function OccurrenceMenu({ item }: { item: AgendaItem }) {
  const { id, title, ref = "", occurrence } = item;
  const act = useApiMutation();
  const [moving, setMoving] = useState(false);
  const skip = () => void act("skipOccurrence", { id, occurrence }, { done: `${ref} is skipped this time` });
  return (
    <>
      <OverflowMenu
        label={`More for ${title}`}
        items={[
          ["Move…", () => setMoving(true)],
          ["Skip this time", skip],
        ]}
      />
      {moving && <DeadlineDialog item={item} onClose={() => setMoving(false)} />}
    </>
  );
}
