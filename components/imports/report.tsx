import { type ReactNode, useState } from "react";
import type { ImportReport } from "@/lib/contracts/views/imports";
import type { ImportIssue } from "@/lib/domain/imports/record";
import { formatImportStatusCounts } from "@/lib/domain/imports/status-counts";
import { formatCount } from "@/lib/domain/text";
import { PRIORITY_LABELS, TASK_STATUS_BADGES } from "../labels/labels";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { DisclosureSummary } from "../ui/disclosure";
import { DescriptionItem, DescriptionList, ListRow, RowList, Hint } from "../ui/page";
import { RelativeDay } from "../ui/time";

const INITIAL_ROW_COUNT = 5;
const SHOW_MORE_ROW_COUNT = 200;

export function ImportPreviewReport({ found, imported, statuses, sample, skipped, doubts }: ImportReport) {
  const some = sample.length < imported;
  return (
    <>
      <DescriptionList>
        <DescriptionItem name="Found">{formatCount(found, "record")}</DescriptionItem>
        <DescriptionItem name="To import">
          {imported > 0 ? formatImportStatusCounts(statuses) : "Nothing"}
        </DescriptionItem>
      </DescriptionList>
      <ExpandableList open title={some ? "The first cards" : "Cards"} items={sample}>
        {({ source, title, status, priority, dueOn }, place) => (
          <ListRow key={place} actions={<Badge of={TASK_STATUS_BADGES[status]} />}>
            <p className="font-medium">
              <bdi>{title}</bdi>
            </p>
            <Hint>
              <bdi>{source}</bdi>
              {priority !== "P2" && ` · ${PRIORITY_LABELS[priority]}`}
              {dueOn && (
                <>
                  {" · Due "}
                  <RelativeDay day={dueOn} />
                </>
              )}
            </Hint>
          </ListRow>
        )}
      </ExpandableList>
      <ExpandableList title="Left out" open={imported === 0} items={skipped}>
        {renderRemarkRow}
      </ExpandableList>
      <ExpandableList title="To check" items={doubts}>
        {renderRemarkRow}
      </ExpandableList>
    </>
  );
}

function renderRemarkRow({ source, reason }: ImportIssue, place: number) {
  return (
    <ListRow key={place}>
      <p>{reason}</p>
      <Hint>
        <bdi>{source}</bdi>
      </Hint>
    </ListRow>
  );
}

interface ExpandableListProps<T> {
  title: string;
  open?: boolean;
  items: T[];
  children: (item: T, place: number) => ReactNode;
}

/**
 * A collapsible list that renders more rows on request, because importing a large source again can skip
 * thousands of records.
 */
function ExpandableList<T>({ title, open, items, children }: ExpandableListProps<T>) {
  const [shown, setShown] = useState(INITIAL_ROW_COUNT);
  if (items.length === 0) return null;
  return (
    <details open={open}>
      <DisclosureSummary className="mb-1 w-fit py-1 font-medium">
        {title} ({items.length.toLocaleString("en")})
      </DisclosureSummary>
      <RowList>{items.slice(0, shown).map(children)}</RowList>
      {items.length > shown && (
        <Button look="quiet" className="mt-1 w-full" onClick={() => setShown(shown + SHOW_MORE_ROW_COUNT)}>
          Show more ({(items.length - shown).toLocaleString("en")})
        </Button>
      )}
    </details>
  );
}
