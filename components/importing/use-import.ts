import { useState } from "react";
import { toast } from "sonner";
import type { Input } from "@/lib/contracts/operations";
import type { Refusal } from "@/lib/domain/decision";
import { counted } from "@/lib/domain/text";
import { useAct } from "../data/act";

export type Asked = Input<"previewImport">;

export interface Run {
  state: "running" | "stopped" | "finished";
  done: number;
  /** Unknown until the source has been read again. */
  total?: number;
  refusal?: Refusal;
}

/** Carries an import out, a part at a time. It goes on when its dialog is closed, so a toast tells the end too. */
export function useImport(asked: Asked): [Run | undefined, () => Promise<void>] {
  const act = useAct();
  const [run, setRun] = useState<Run>();

  const start = async () => {
    setRun({ state: "running", done: 0 });
    const started = await act("startImport", asked, { quiet: true });
    if (!started.ok) {
      setRun({ state: "stopped", done: 0, refusal: started.refusal });
      toast.error("The import did not start.");
      return;
    }
    const { batchId, imported: total } = started.value;
    for (let { left } = started.value; batchId && left > 0;) {
      setRun({ state: "running", done: total - left, total });
      const next = await act("continueImport", { id: batchId }, { quiet: true });
      if (!next.ok) {
        setRun({ state: "stopped", done: total - left, total, refusal: next.refusal });
        toast.error("The import stopped part of the way. Start it again, and it goes on.");
        return;
      }
      ({ left } = next.value);
    }
    setRun({ state: "finished", done: total, total });
    toast(`Imported ${counted(total, "task")}`);
  };
  return [run, start];
}
