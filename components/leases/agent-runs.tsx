import clsx from "clsx";
import type { ParticipantView } from "@/lib/contracts/views/people";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { cardHref } from "../data/address";
import { useDomain, useNow } from "../data/desk";
import { useParticipants, useRead } from "../data/queries";
import { PauseButton } from "../settings/pause-button";
import { Succession } from "../settings/succession";
import { Badge, FILL } from "../ui/badge";
import { Link } from "../ui/link";
import { Row, Rows, Section, Vacant } from "../ui/page";
import { outcomeOf } from "../words/labels";
import { sayAgo } from "../words/time";

const RECENT = 20;

export function AgentRuns() {
  const agents = useParticipants().filter(({ kind }) => kind === "agent");
  return (
    <Section title="Recent runs">
      <Rows>
        {agents.map((agent) => (
          <AgentLine key={agent.id} agent={agent} />
        ))}
      </Rows>
      {!agents.some(({ role }) => role === "worker") && (
        <Vacant>
          No agent has the worker role yet. The owner adds one in{" "}
          <Link href="/settings" className="text-accent underline">
            Settings
          </Link>
          .
        </Vacant>
      )}
    </Section>
  );
}

function AgentLine({ agent }: { agent: ParticipantView }) {
  const now = useNow();
  const runs = useRead("listRuns", {
    id: agent.id,
    domain: useDomain(),
    limit: RECENT,
  }).data?.items.toReversed();
  const outcomes = runs?.map((run) => outcomeOf(run)[0].toLowerCase()) ?? [];
  const tally = [...new Set(outcomes)].map(
    (outcome) => `${outcomes.filter((other) => other === outcome).length} ${outcome}`,
  );
  // An agent in another role belongs here once a grant has let it work.
  if (agent.role !== "worker" && !runs?.length) return null;
  return (
    <Row actions={<PauseButton agent={agent} />}>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <span className="flex w-32 items-center gap-2 font-medium">
          {agent.name}
          {agent.paused && <Badge of={["Paused", "warn"]} />}
        </span>
        <ol className="flex flex-wrap empty:hidden">
          {runs?.map((run) => {
            const [outcome, tone] = outcomeOf(run);
            const words = `${run.taskRef} ${run.title}: ${outcome.toLowerCase()}, started ${sayAgo(secondsBetween(run.leasedAt, now))}`;
            return (
              <li key={run.id}>
                <Link
                  href={cardHref(run.taskRef)}
                  aria-label={words}
                  title={words}
                  className="grid size-6 place-items-center"
                >
                  <span className={clsx("h-2.5 w-5 rounded-sm", FILL[tone])} />
                </Link>
              </li>
            );
          })}
        </ol>
        <span className="text-xs text-muted">{runs?.length === 0 ? "No runs yet" : tally.join(", ")}</span>
      </div>
      <Succession participant={agent} />
    </Row>
  );
}
