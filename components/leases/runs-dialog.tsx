import type { Who } from "@/lib/contracts/views/people";
import { RefAndTitle } from "../card/card-link";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { ListEnd, Row, Rows } from "../ui/page";
import { Ago } from "../ui/time";
import { outcomeOf } from "../words/labels";

export function RunsDialog({ of: { id, name }, onClose }: { of: Who; onClose: () => void }) {
  const runs = useList("listRuns", { id });
  return (
    <Dialog wide title={`${name}’s runs`} onClose={onClose}>
      <Rows>
        {runs.items.map((run) => (
          <Row key={run.id} actions={<Badge of={outcomeOf(run)} />}>
            <RefAndTitle card={{ ref: run.taskRef, title: run.title }}>
              <p className="text-xs text-muted">
                Started <Ago at={run.leasedAt} />
              </p>
            </RefAndTitle>
          </Row>
        ))}
      </Rows>
      <ListEnd list={runs} empty={`${name} never claimed a task.`} />
    </Dialog>
  );
}
