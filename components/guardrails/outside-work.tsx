import type { SourceView } from "@/lib/contracts/views/guardrails";
import { WORK_STAGES } from "@/lib/domain/guardrails/outside-board";
import { formatSourceName } from "@/lib/domain/guardrails/source";
import { formatCount } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { usePagedList } from "../data/queries";
import { LEASE_HEALTH_BADGES, humaniseName, type BadgeSpec } from "../labels/labels";
import { Badge, Callout } from "../ui/badge";
import { ListRow, RowList, PageSection, EmptyList, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";

const SOURCE_STATE_BADGES: Record<SourceView["state"], BadgeSpec> = {
  fresh: ["Read-only", "plain"],
  old: ["Old snapshot", "warn"],
  unavailable: ["Unavailable", "bad"],
  unread: ["Not read yet", "warn"],
};

export function OutsideBoardSections() {
  return usePagedList("listSources", {}).items.map((board) => (
    <OutsideBoardSection key={board.source} {...board} />
  ));
}

function OutsideBoardSection({ source, state, problem, takenAt, counts, skipped, running }: SourceView) {
  const held = WORK_STAGES.flatMap((stage) =>
    counts[stage]
      ? `${counts[stage].toLocaleString("en")} ${stage === "review" ? "in review" : stage === "backlog" ? "in the backlog" : stage}`
      : [],
  );
  return (
    <PageSection
      title={formatSourceName(source)}
      action={
        <div className="me-3 flex">
          <Badge of={SOURCE_STATE_BADGES[state]} />
        </div>
      }
    >
      {problem && (
        <Callout tone="bad">
          <p>{problem}</p>
        </Callout>
      )}
      <Hint>
        {takenAt ? (
          <>
            {state === "fresh" ? "Snapshot of " : "This is how it stood "}
            <TimeAgo at={takenAt} />:{" "}
            {[...held, ...(skipped > 0 ? [`${formatCount(skipped, "row")} skipped`] : [])].join(", ") ||
              "no cards"}
          </>
        ) : (
          "Nothing is known of its work."
        )}
      </Hint>
      <RowList>
        {running.map((work, index) => (
          <OutsideWorkRow key={`${work.id} ${index}`} work={work} isOld={state !== "fresh"} />
        ))}
      </RowList>
      {running.length === 0 && state === "fresh" && <EmptyList>Nothing is running there.</EmptyList>}
    </PageSection>
  );
}

function OutsideWorkRow({ work, isOld }: { work: SourceView["running"][number]; isOld: boolean }) {
  const { id, title, status, url, issues, holder, health, lastHeartbeatAt } = work;
  return (
    <ListRow
      actions={
        <Badge
          of={
            isOld
              ? ["Not known now", "plain"]
              : health
                ? LEASE_HEALTH_BADGES[health]
                : [humaniseName(status), "accent"]
          }
        />
      }
    >
      <p className="font-medium">
        <SafeExternalLink url={url}>{title}</SafeExternalLink>
      </p>
      <p className="text-xs text-muted *:not-first:before:content-['_·_']">
        <span>
          <bdi>
            {distinct([id, ...issues])
              .slice(0, 4)
              .join(", ")}
          </bdi>
        </span>
        {holder && (
          <span>
            <bdi className="font-medium text-ink">{holder}</bdi>
          </span>
        )}
        {lastHeartbeatAt && (
          <span>
            last heartbeat <TimeAgo at={lastHeartbeatAt} />
          </span>
        )}
      </p>
    </ListRow>
  );
}

/**
 * A link to a URL from an outside system. The URL is untrusted, so anything but http or https is shown as
 * plain text.
 */
export function SafeExternalLink({ url, children }: { url: string | null | undefined; children: string }) {
  return url && /^https?:\/\//.test(url) ? (
    <a dir="auto" href={url} target="_blank" rel="noreferrer" className="hover:underline">
      {children}
    </a>
  ) : (
    <bdi>{children}</bdi>
  );
}
