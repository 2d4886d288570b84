import { PenLine } from "lucide-react";
import type { NoteWriteView } from "@/lib/contracts/views/vault";
import { useAct } from "../data/act";
import { announceUndo } from "../data/undo";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Empty, ListEnd, Row, Rows } from "../ui/page";
import { Ago } from "../ui/time";
import { WRITE, WRITE_STATE } from "../words/vault";
import { NoteChip } from "./note-chip";

export function NoteWrites() {
  const writes = useList("listNoteWrites", {});
  return (
    <section aria-label="Docket’s writes" className="flex flex-col gap-2">
      <Rows>
        {writes.items.map((write) => (
          <Write key={write.id} write={write} />
        ))}
      </Rows>
      <ListEnd
        list={writes}
        empty={
          <Empty icon={PenLine} title="Docket has written nothing">
            Each change that it makes to a note is listed here, where you can undo it.
          </Empty>
        }
      />
    </section>
  );
}

function Write({
  write: { id, action, path, state, detail, createdBy, createdAt },
}: {
  write: NoteWriteView;
}) {
  const act = useAct();
  const undo = async () => {
    const result = await act("undoNoteWrite", { id });
    if (result.ok) announceUndo([result.value]);
  };
  return (
    <Row
      actions={
        <>
          {state !== "written" && <Badge of={WRITE_STATE[state]} />}
          {["pending", "written", "kept"].includes(state) && (
            <Button onClick={() => void undo()}>Undo</Button>
          )}
        </>
      }
    >
      <p>
        <span className="me-1 font-medium">{WRITE[action]}</span> <NoteChip note={{ path }} />
      </p>
      <p className="mt-0.5 text-xs text-muted">
        For <bdi>{createdBy.name}</bdi>, <Ago at={createdAt} />. {detail}
      </p>
    </Row>
  );
}
