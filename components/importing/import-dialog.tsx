import type { ImportReport } from "@/lib/contracts/views/imports";
import { counted } from "@/lib/domain/text";
import { Callout, Meter } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Actions, Problem } from "../ui/form";
import { Link } from "../ui/link";
import { sayRefusal } from "../words/refusal";
import { Report } from "./report";
import { type Asked, type Run, useImport } from "./use-import";

export function ImportDialog({
  asked,
  report,
  onClose,
}: {
  asked: Asked;
  report: ImportReport;
  onClose: () => void;
}) {
  const { imported, damage } = report;
  // Only damage that was shown is agreed to.
  const [run, start] = useImport({ ...asked, partial: damage !== null });
  const over = imported === 0 || run?.state === "finished";
  const offer = damage
    ? `Import the ${counted(imported, "readable task")}`
    : `Import ${counted(imported, "task")}`;
  const press = () => {
    if (over) onClose();
    else if (run?.state !== "running") void start();
  };
  return (
    <Dialog wide title="Import" about={asked.path} onClose={onClose}>
      <div className="space-y-4">
        {damage && !run && (
          <Callout tone="bad">
            <p role="alert">{damage} It is best to export it again.</p>
          </Callout>
        )}
        {run ? <Progress {...run} /> : <Report {...report} />}
        <Actions>
          {/* One button throughout, so that the focus is never lost. */}
          <Button
            look={damage || over ? "plain" : "primary"}
            aria-busy={run?.state === "running"}
            onClick={press}
          >
            {over ? "Done" : run ? (run.state === "running" ? "Importing…" : "Try again") : offer}
          </Button>
        </Actions>
      </div>
    </Dialog>
  );
}

function Progress({ state, done, total, refusal }: Run) {
  const words =
    total === undefined
      ? state === "running"
        ? "Taking a backup…"
        : "It did not start."
      : `Imported ${state === "finished" ? "" : `${done.toLocaleString("en")} of `}${counted(total, "task")}.`;
  return (
    <div className="space-y-2">
      <p role="status">{words}</p>
      <div role="progressbar" aria-label="Import" aria-valuenow={total && done} aria-valuemax={total}>
        <Meter fraction={total ? done / total : 0} tone={refusal ? "bad" : "accent"} />
      </div>
      {refusal && <Problem>{sayRefusal(refusal)}</Problem>}
      {state !== "running" && done > 0 && (
        <p className="text-muted">
          You can undo it in{" "}
          <Link href="/activity" className="text-accent underline">
            Activity
          </Link>
          .
        </p>
      )}
    </div>
  );
}
