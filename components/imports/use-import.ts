import { useRef, useState } from "react";
import { toast } from "sonner";
import type { OperationInput } from "@/lib/contracts/operations";
import type { Refusal } from "@/lib/domain/decision";
import { formatCount } from "@/lib/domain/text";
import { useFormMutation } from "../data/use-api-mutation";

export type ImportFormInput = OperationInput<"previewImport">;

export interface ImportRunState {
  state: "running" | "stopped" | "finished";
  done: number;
  /** The number of tasks to import. Undefined until the server has read the source again and started the import. */
  total?: number;
  refusal?: Refusal;
}

/**
 * Runs an import in batches and tracks its progress. The import continues if its dialog is closed, so a toast
 * also reports the result.
 */
export function useImport(
  asked: ImportFormInput,
  previewed: string,
): [ImportRunState | undefined, () => Promise<void>] {
  const act = useFormMutation();
  const [run, setRun] = useState<ImportRunState>();
  const hasBegun = useRef(false);

  const start = async () => {
    setRun({ state: "running", done: 0 });
    // An import that stopped part of the way has fewer cards left than its preview had.
    const started = await act("startImport", {
      ...asked,
      expectedDigest: hasBegun.current ? undefined : previewed,
    });
    if (!started.ok) {
      setRun({ state: "stopped", done: 0, refusal: started.refusal });
      toast.error("The import did not start.");
      return;
    }
    hasBegun.current = true;
    const { batchId, imported: total } = started.value;
    for (let { left } = started.value; batchId && left > 0;) {
      setRun({ state: "running", done: total - left, total });
      const next = await act("continueImport", { id: batchId });
      if (!next.ok) {
        setRun({ state: "stopped", done: total - left, total, refusal: next.refusal });
        toast.error("The import stopped part of the way. Start it again, and it goes on.");
        return;
      }
      ({ left } = next.value);
    }
    setRun({ state: "finished", done: total, total });
    toast(`Imported ${formatCount(total, "task")}`);
  };
  return [run, start];
}
