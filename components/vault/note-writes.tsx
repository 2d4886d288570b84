import { PenLine } from "lucide-react";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { usePagedList } from "../data/queries";
import { showUndoResultToast } from "../data/undo";
import { useApiMutation } from "../data/use-api-mutation";
import { NOTE_WRITE_ACTION_LABELS, NOTE_WRITE_STATE_BADGES } from "../labels/vault";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { EmptyState, ListRow, PagedRows } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { NoteChip } from "./note-chip";

export function NoteWriteHistory() {
  const writes = usePagedList("listNoteWrites", {});
  return (
    <section aria-label="Docket’s writes" className="flex flex-col gap-2">
      <PagedRows
        list={writes}
        empty={
          <EmptyState icon={PenLine} title="Docket has written nothing">
            Each change that it makes to a note is listed here, where you can undo it.
          </EmptyState>
        }
      >
        {(write) => <NoteWriteListItem key={write.id} {...write} />}
      </PagedRows>
    </section>
  );
}

function NoteWriteListItem({ id, action, path, state, detail, createdBy, createdAt }: NoteWriteView) {
  const act = useApiMutation();
  const undo = async () => {
    const result = await act("undoNoteWrite", { id });
    if (result.ok) showUndoResultToast([result.value]);
  };
  return (
    <ListRow
      actions={
        <>
          {state !== "written" && <Badge of={NOTE_WRITE_STATE_BADGES[state]} />}
          {["pending", "written", "kept"].includes(state) && (
            <Button onClick={() => void undo()}>Undo</Button>
          )}
        </>
      }
    >
      <p>
        <span className="me-1 font-medium">{NOTE_WRITE_ACTION_LABELS[action]}</span>{" "}
        <NoteChip note={{ path }} />
      </p>
      <p className="mt-0.5 text-xs text-muted">
        For <bdi>{createdBy.name}</bdi>, <TimeAgo at={createdAt} />. {detail}
      </p>
    </ListRow>
  );
}
