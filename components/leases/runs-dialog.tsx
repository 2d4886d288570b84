import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { CardRefAndTitle } from "../card/card-link";
import { usePagedList } from "../data/queries";
import { getRunOutcomeBadge } from "../labels/labels";
import { Badge } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { ListRow, PagedRows, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";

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
      <PagedRows list={runs} empty={`${name} never claimed a task.`}>
        {(run) => (
          <ListRow key={run.id} actions={<Badge of={getRunOutcomeBadge(run)} />}>
            <CardRefAndTitle card={{ ref: run.taskRef, title: run.title }}>
              <Hint>
                Started <TimeAgo at={run.leasedAt} />
              </Hint>
            </CardRefAndTitle>
          </ListRow>
        )}
      </PagedRows>
    </Dialog>
  );
}
