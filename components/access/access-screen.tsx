"use client";

import { Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import type { Who } from "@/lib/contracts/views/people";
import { useDesk, useToday } from "../data/desk";
import { useEverybody, useList } from "../data/queries";
import { PauseAllButton } from "../settings/pause-all";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { Page, Pending, Vacant } from "../ui/page";
import { sayOnDay } from "../words/time";
import { DayPicker } from "./day-picker";
import { GrantDialog } from "./grant-dialog";
import { Holder } from "./holder";
import { grantsOn } from "./queries";
import { Refusals } from "./refusals";
import { StandingDialog } from "./standing-dialog";

export function AccessScreen() {
  const isOwner = useDesk().me.role === "owner";
  const today = useToday();
  const asked = grantsOn(useSearchParams().get("on"));
  const [open, setOpen] = useState<"grant" | "standing">();
  const close = () => setOpen(undefined);

  return (
    <Page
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
              <PauseAllButton />
            </>
          )}
          <DayPicker day={asked.on} />
        </div>
        {asked.on && (
          <Callout tone="accent">
            <p>These grants were in force at some time {sayOnDay(asked.on, today)}.</p>
          </Callout>
        )}
        <Holders asked={asked} />
      </div>
      {isOwner && <Refusals />}
      {open === "grant" && <GrantDialog onClose={close} />}
      {open === "standing" && <StandingDialog onClose={close} />}
    </Page>
  );
}

function Holders({ asked }: { asked: ReturnType<typeof grantsOn> }) {
  const everybody = useEverybody();
  const { items: grants, loading, error, reading, loadMore } = useList("listGrants", asked);
  // A part of the list would understate what somebody may do.
  useEffect(() => {
    if (!reading) loadMore?.();
  }, [reading, loadMore]);
  if (loading || error) return <Pending error={error} />;
  if (grants.length === 0) return <Vacant>No grant was in force.</Vacant>;

  const participantOf = ({ id }: Who) => everybody.find((participant) => participant.id === id);
  // In the order of arrival, with the retired last.
  const place = (holder: Who) =>
    everybody.findIndex(({ id }) => id === holder.id) +
    (participantOf(holder)?.retiredAt ? everybody.length : 0);
  const holders = [...new Map(grants.map(({ holder }) => [holder.id, holder])).values()];
  return holders
    .toSorted((a, b) => place(a) - place(b))
    .map((holder) => (
      <Holder
        key={holder.id}
        holder={holder}
        participant={participantOf(holder)}
        grants={grants.filter(({ holderId }) => holderId === holder.id)}
        past={asked.on !== undefined}
      />
    ));
}
