import { formatCount } from "@/lib/domain/text";
import { usePagedList } from "../data/queries";
import { PagedListFooter, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { describeGrantAction } from "../labels/action";
import { RECENT_REFUSALS_QUERY } from "./queries";

export function RefusedRequestsSection() {
  const refusals = usePagedList("listRefusals", RECENT_REFUSALS_QUERY);
  return (
    <PageSection title="Refusals">
      <RowList>
        {refusals.items.map(({ id, actor, operation, detail, times, at }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <p className="flex items-baseline justify-between gap-4">
              <span>
                <bdi className="font-medium">{actor?.name ?? "Somebody unknown"}</bdi> tried to{" "}
                {describeGrantAction(operation)}
                {times > 1 && `, ${formatCount(times, "time")}`}
              </span>
              <span className="text-xs text-muted">
                <TimeAgo at={at} />
              </span>
            </p>
            <p className="text-xs text-muted">{detail}</p>
          </li>
        ))}
      </RowList>
      <PagedListFooter
        list={refusals}
        empty="Nothing has been refused. An attempt to go beyond a grant appears here."
      />
    </PageSection>
  );
}
