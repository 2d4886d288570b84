import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { CardRefAndTitle } from "../card/card-link";
import { usePagedList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { PagedListFooter, ListRow, RowList } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { getRunOutcomeBadge } from "../labels/labels";

export function ParticipantRunsDialog({
  of: { id, name },
  onClose,
}: {
  of: ParticipantSummary;
  onClose: () => void;
}) {
  const runs = usePagedList("listRuns", { id });
  return (
    <Dialog wide title={`${name}’s runs`} onClose={onClose}>
      <RowList>
        {runs.items.map((run) => (
          <ListRow key={run.id} actions={<Badge of={getRunOutcomeBadge(run)} />}>
            <CardRefAndTitle card={{ ref: run.taskRef, title: run.title }}>
              <p className="text-xs text-muted">
                Started <TimeAgo at={run.leasedAt} />
              </p>
            </CardRefAndTitle>
          </ListRow>
        ))}
      </RowList>
      <PagedListFooter list={runs} empty={`${name} never claimed a task.`} />
    </Dialog>
  );
}
