import { formatCount } from "@/lib/domain/text";
import { usePagedList } from "../data/queries";
import { describeGrantAction } from "../labels/action";
import { PageSection, PagedRows, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";

export function RefusedRequestsSection() {
  const refusals = usePagedList("listRefusals", { limit: 10 });
  return (
    <PageSection title="Refusals">
      <PagedRows
        list={refusals}
        empty="Nothing has been refused. An attempt to go beyond a grant appears here."
      >
        {({ id, actor, operation, detail, times, at }) => (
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
            <Hint>{detail}</Hint>
          </li>
        )}
      </PagedRows>
    </PageSection>
  );
}
