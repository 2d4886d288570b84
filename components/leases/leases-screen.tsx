"use client";

import type { HandoffView, LeaseView } from "@/lib/contracts/views/runs";
import { RefAndTitle } from "../card/card-link";
import { useAct } from "../data/act";
import { useDomain, useMay } from "../data/desk";
import { useList } from "../data/queries";
import { Findings } from "../oversight/findings";
import { OutsideWork } from "../oversight/outside-work";
import { PauseAllButton } from "../settings/pause-all";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ListEnd, Page, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { ENDING, HEALTH } from "../words/labels";
import { AgentRuns } from "./agent-runs";
import { HandoffDetail } from "./handoff";
import { LeaseMeter } from "./lease-meter";

export function LeasesScreen() {
  const domain = useDomain();
  const mayWatch = useMay("listFindings");
  const leases = useList("listLeases", { domain });
  const handoffs = useList("listHandoffs", { domain });
  return (
    <Page title="Leases" lead="Who holds which task, and whether they are still at it.">
      <Section title="Lease health" action={<PauseAllButton look="quiet" />}>
        <Rows>
          {leases.items.map((lease) => (
            <LeaseLine key={lease.claimId} lease={lease} />
          ))}
        </Rows>
        <ListEnd
          list={leases}
          empty="Nobody holds a task. A lease appears here when an agent claims one that is ready."
        />
      </Section>
      {mayWatch && <OutsideWork />}
      <AgentRuns />
      <Section title="Handoffs">
        <Rows>
          {handoffs.items.map((handoff) => (
            <HandoffLine key={handoff.id} handoff={handoff} />
          ))}
        </Rows>
        <ListEnd
          list={handoffs}
          empty="None is waiting. A run that ends without a submission leaves one for the next worker."
        />
      </Section>
      {mayWatch && <Findings />}
    </Page>
  );
}

function LeaseLine({ lease }: { lease: LeaseView }) {
  const act = useAct();
  const mayRevoke = useMay("revokeClaim") && !lease.endedAt;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-2 px-4 py-3 lg:grid-cols-[minmax(0,1fr)_4.5rem_9rem_5rem]">
      <RefAndTitle card={{ ref: lease.taskRef, title: lease.title }}>
        <p className="text-xs wrap-anywhere text-muted">
          <bdi className="font-medium text-ink">{lease.holder.name}</bdi>
          {lease.leaseUntil && (
            <>
              {" "}
              · last heartbeat <Ago at={lease.lastHeartbeatAt} />
            </>
          )}
          {lease.progress && (
            <>
              {" "}
              · <bdi>{lease.progress}</bdi>
            </>
          )}
        </p>
      </RefAndTitle>
      <div className="max-lg:justify-self-end">
        <Badge of={HEALTH[lease.health]} />
      </div>
      {lease.endedAt ? (
        <p className="col-span-2 text-xs text-muted">
          Ended <Ago at={lease.endedAt} />, with a handoff
        </p>
      ) : (
        <LeaseMeter lease={lease} />
      )}
      {mayRevoke && (
        <Button
          aria-label={`Revoke ${lease.taskRef}`}
          onClick={() =>
            void act("revokeClaim", { id: lease.claimId }, { done: `${lease.taskRef} is ready again` })
          }
        >
          Revoke
        </Button>
      )}
    </li>
  );
}

function HandoffLine({ handoff }: { handoff: HandoffView }) {
  const act = useAct();
  const mayDismiss = useMay("dismissHandoff");
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <RefAndTitle card={{ ref: handoff.taskRef, title: handoff.title }} />
        <Badge of={ENDING[handoff.ending]} />
        <span className="flex-1 text-xs whitespace-nowrap text-muted">
          {handoff.holder.name}, <Ago at={handoff.createdAt} />
        </span>
        {mayDismiss && (
          <Button
            look="quiet"
            aria-label={`Dismiss the handoff of ${handoff.taskRef}`}
            onClick={() => void act("dismissHandoff", { id: handoff.id })}
          >
            Dismiss
          </Button>
        )}
      </div>
      <HandoffDetail handoff={handoff} />
    </li>
  );
}
