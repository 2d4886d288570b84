import type { LeaseView } from "@/lib/contracts/views/runs";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { useNow } from "../data/session";
import { ProgressBar } from "../ui/badge";
import { LEASE_HEALTH_BADGES } from "../labels/labels";
import { formatShortDuration } from "../labels/time";

export function LeaseCountdown({ lease, withHolder }: { lease: LeaseView; withHolder?: boolean }) {
  const now = useNow(1);
  const left =
    lease.leaseUntil === null
      ? undefined
      : Math.min(lease.leaseSeconds, secondsBetween(now, lease.leaseUntil));
  const [health, tone] = LEASE_HEALTH_BADGES[lease.health];
  return (
    <div className="space-y-1 text-xs text-muted">
      <div className="flex flex-wrap justify-between gap-x-2">
        {withHolder && (
          <span className="truncate font-medium text-ink">
            {lease.holder.name}
            {lease.health !== "healthy" && <span className="text-warn"> · {health}</span>}
          </span>
        )}
        <span className="whitespace-nowrap tabular-nums">
          {left === undefined ? "No time limit" : `${formatShortDuration(left)} left`}
        </span>
      </div>
      {left !== undefined && <ProgressBar fraction={left / lease.leaseSeconds} tone={tone} />}
    </div>
  );
}
