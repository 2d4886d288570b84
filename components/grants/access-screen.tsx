"use client";

import { Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { ParticipantSummary } from "@/lib/contracts/views/people";
import { isDay, type Day } from "@/lib/domain/agenda/time";
import { useAllParticipants, usePagedList } from "../data/queries";
import { useToday, useIsOwner } from "../data/session";
import { formatOnDay } from "../labels/time";
import { PauseAllAgentsButton } from "../settings/pause-all";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { PageLayout, LoadingOrError, EmptyList } from "../ui/page";
import { AsOfDatePicker } from "./as-of-date-picker";
import { GrantDialog } from "./grant-dialog";
import { ParticipantGrants } from "./participant-grants";
import { RefusedRequestsSection } from "./refusals";
import { StandingPermissionDialog } from "./standing-permission-dialog";

export function AccessScreen() {
  const isOwner = useIsOwner();
  const today = useToday();
  const asked = useSearchParams().get("on");
  const day = asked && isDay(asked) ? asked : undefined;
  const [open, setOpen] = useState<"grant" | "standing">();
  const close = () => setOpen(undefined);

  return (
    <PageLayout
      title="Access"
      lead={
        isOwner
          ? "What each person and agent may do, and who allowed it."
          : "What you may do, and what you have handed on."
      }
    >
      <div className="space-y-4">
        <div className="flex flex-wrap items-center gap-2">
          {isOwner && (
            <>
              <Button look="primary" icon={Plus} onClick={() => setOpen("grant")}>
                Give a grant
              </Button>
              <Button onClick={() => setOpen("standing")}>Standing permission…</Button>
              <PauseAllAgentsButton />
            </>
          )}
          <AsOfDatePicker day={day} />
        </div>
        {day && (
          <Callout tone="accent">
            <p>These grants were in force at some time {formatOnDay(day, today)}.</p>
          </Callout>
        )}
        <GrantsByHolder on={day} />
      </div>
      {isOwner && <RefusedRequestsSection />}
      {open === "grant" && <GrantDialog onClose={close} />}
      {open === "standing" && <StandingPermissionDialog onClose={close} />}
    </PageLayout>
  );
}

function GrantsByHolder({ on }: { on: Day | undefined }) {
  const everybody = useAllParticipants();
  const {
    items: grants,
    loading,
    error,
    isFetching,
    loadMore,
  } = usePagedList("listGrants", { on, limit: INPUT_LIMITS.page });
  // Load every page of grants, because a partial list would understate what a participant may do.
  useEffect(() => {
    if (!isFetching) loadMore?.();
  }, [isFetching, loadMore]);
  if (loading || error) return <LoadingOrError error={error} />;
  if (grants.length === 0) return <EmptyList>No grant was in force.</EmptyList>;

  const participantOf = ({ id }: ParticipantSummary) =>
    everybody.find((participant) => participant.id === id);
  // Sort the holders in the order in which they were added, with retired participants last.
  const place = (holder: ParticipantSummary) =>
    everybody.findIndex(({ id }) => id === holder.id) +
    (participantOf(holder)?.retiredAt ? everybody.length : 0);
  const holders = [...new Map(grants.map(({ holder }) => [holder.id, holder])).values()];
  return holders
    .toSorted((a, b) => place(a) - place(b))
    .map((holder) => (
      <ParticipantGrants
        key={holder.id}
        holder={holder}
        participant={participantOf(holder)}
        grants={grants.filter(({ holderId }) => holderId === holder.id)}
        past={on !== undefined}
      />
    ));
}
