import clsx from "clsx";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { useAllParticipants, useActiveParticipants, useApiQuery } from "../data/queries";
import { useDomain, useNow } from "../data/session";
import { cardHref } from "../data/urls";
import { getRunOutcomeBadge } from "../labels/labels";
import { formatTimeAgo } from "../labels/time";
import { PauseAgentButton } from "../settings/pause-all";
import { Succession } from "../settings/succession";
import { Badge, TONE_FILL_CLASSES } from "../ui/badge";
import { Link, TextLink } from "../ui/link";
import { ListRow, RowList, PageSection, EmptyList } from "../ui/page";

const RECENT_RUN_COUNT = 20;

export function RecentAgentRuns() {
  const agents = useActiveParticipants().filter(({ kind }) => kind === "agent");
  const isKnown = useAllParticipants().length > 0;
  return (
    <PageSection title="Recent runs">
      <RowList>
        {agents.map((agent) => (
          <AgentRunsRow key={agent.id} agent={agent} />
        ))}
      </RowList>
      {isKnown && !agents.some(({ role }) => role === "worker") && (
        <EmptyList>
          No agent has the worker role yet. The owner adds one in{" "}
          <TextLink href="/settings">Settings</TextLink>.
        </EmptyList>
      )}
    </PageSection>
  );
}

function AgentRunsRow({ agent }: { agent: ParticipantView }) {
  const now = useNow();
  const runs = useApiQuery("listRuns", {
    id: agent.id,
    domain: useDomain(),
    limit: RECENT_RUN_COUNT,
  }).data?.items.toReversed();
  const outcomes = runs?.map((run) => getRunOutcomeBadge(run)[0].toLowerCase()) ?? [];
  const tally = [...new Set(outcomes)].map(
    (outcome) => `${outcomes.filter((other) => other === outcome).length} ${outcome}`,
  );
  // An agent without the worker role is listed only if it has runs, which a grant can allow.
  if (agent.role !== "worker" && !runs?.length) return null;
  return (
    <ListRow actions={<PauseAgentButton agent={agent} />}>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <span className="flex w-32 items-center gap-2 font-medium">
          {agent.name}
          {agent.paused && <Badge of={["Paused", "warn"]} />}
        </span>
        <ol className="flex flex-wrap empty:hidden">
          {runs?.map((run) => {
            const [outcome, tone] = getRunOutcomeBadge(run);
            const words = `${run.taskRef} ${run.title}: ${outcome.toLowerCase()}, started ${formatTimeAgo(secondsBetween(run.leasedAt, now))}`;
            return (
              <li key={run.id}>
                <Link
                  href={cardHref(run.taskRef)}
                  aria-label={words}
                  title={words}
                  className="grid size-6 place-items-center"
                >
                  <span className={clsx("h-2.5 w-5 rounded-sm", TONE_FILL_CLASSES[tone])} />
                </Link>
              </li>
            );
          })}
        </ol>
        <span className="text-xs text-muted">{runs?.length === 0 ? "No runs yet" : tally.join(", ")}</span>
      </div>
      <Succession participant={agent} />
    </ListRow>
  );
}
