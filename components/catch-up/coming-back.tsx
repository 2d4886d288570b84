import { useEffect, useState } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import type { AgendaItem, CatchUpView } from "@/lib/contracts/views/agenda";
import { greeting } from "@/lib/domain/agenda/catch-up";
import { useAct } from "../data/act";
import { useDomain, useMay } from "../data/desk";
import { Button } from "../ui/button";
import { Vacant } from "../ui/page";
import { type Group, Groups } from "./groups";

const BATCH = 5;

type Way = "urgent" | "batches" | "everything";

/** The first look ends the absence, so the tab itself remembers a welcome that the owner is still working through. */
let unfinished: { on: Day; way: Way | undefined } | undefined;

export function isComingBack(view: CatchUpView | undefined): boolean {
  return view !== undefined && (view.mode === "return" || unfinished?.on === view.today);
}

export function ComingBack({ view: { needs, groups, today } }: { view: CatchUpView }) {
  const act = useAct();
  const domain = useDomain();
  const mayPutAside = useMay("putAside");
  const [way, setWay] = useState(unfinished?.way);
  useEffect(() => {
    unfinished = way === "everything" ? undefined : { on: today, way };
  }, [today, way]);

  const putAside = async () => {
    const result = await act(
      "putAside",
      { domain },
      { done: "Put aside. Weekly reviews will offer it again" },
    );
    if (result.ok) setWay("everything");
  };

  return (
    <>
      <section aria-label="Coming back" className="space-y-4 rounded-xl bg-well p-5">
        <p className="text-base font-medium">{greeting(needs)}</p>
        <div className="flex flex-wrap gap-2">
          <Button
            look={way ? "plain" : "primary"}
            aria-pressed={way === "urgent"}
            className="aria-pressed:border-accent"
            onClick={() => setWay("urgent")}
          >
            Just the urgent ones
          </Button>
          <Button
            aria-pressed={way === "batches"}
            className="aria-pressed:border-accent"
            onClick={() => setWay("batches")}
          >
            The rest in small batches
          </Button>
          {mayPutAside && <Button onClick={() => void putAside()}>Put the rest aside</Button>}
          {way !== "everything" && (
            <Button look="quiet" onClick={() => setWay("everything")}>
              Show everything
            </Button>
          )}
        </div>
      </section>
      {way === "urgent" && <Groups unfolded groups={narrowed(groups, ({ urgent }) => urgent === true)} />}
      {way === "urgent" && needs.now === 0 && <Vacant>Nothing is urgent.</Vacant>}
      {way === "batches" && <InBatches groups={narrowed(groups, ({ urgent }) => !urgent)} />}
      {way === "everything" && <Groups groups={groups} />}
    </>
  );
}

/** A batch keeps to the items that it began with, so that clearing it is seen to end. */
function InBatches({ groups }: { groups: Group[] }) {
  const all = groups.flatMap(({ items }) => items.map(({ id }) => id));
  const [{ batch, passed }, setPlace] = useState({ batch: all.slice(0, BATCH), passed: [] as string[] });
  const left = all.filter((id) => !batch.includes(id) && !passed.includes(id));
  const shown = narrowed(groups, ({ id }) => batch.includes(id));
  return (
    <div className="space-y-4">
      <Groups unfolded groups={shown} />
      {shown.length === 0 && (
        <Vacant>{left.length > 0 ? "That batch is clear." : "That was all of it."}</Vacant>
      )}
      {left.length > 0 && (
        <Button onClick={() => setPlace({ batch: left.slice(0, BATCH), passed: [...passed, ...batch] })}>
          Show the next {Math.min(BATCH, left.length)}
        </Button>
      )}
    </div>
  );
}

function narrowed(groups: Group[], keep: (item: AgendaItem) => boolean): Group[] {
  return groups
    .map(({ key, items }) => ({ key, items: items.filter(keep), count: items.filter(keep).length }))
    .filter(({ count }) => count > 0);
}
