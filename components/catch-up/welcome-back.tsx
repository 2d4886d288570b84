import { useEffect, useState } from "react";
import type { Day } from "@/lib/domain/agenda/time";
import type { AgendaItem, CatchUpView } from "@/lib/contracts/views/agenda";
import { formatWelcomeBack } from "@/lib/domain/agenda/catch-up";
import { useApiMutation } from "../data/use-api-mutation";
import { useDomain, useCan } from "../data/session";
import { Button } from "../ui/button";
import { EmptyList } from "../ui/page";
import { type CatchUpItemGroup, CatchUpGroupList } from "./groups";

const BATCH_SIZE = 5;

type CatchUpMode = "urgent" | "batches" | "everything";

/**
 * The progress through today's welcome-back view. The server treats the absence as over after the first
 * visit, so the tab remembers it instead.
 */
let unfinishedWelcomeBack: { on: Day; mode: CatchUpMode | undefined } | undefined;

export function shouldShowWelcomeBack(view: CatchUpView | undefined): boolean {
  return view !== undefined && (view.mode === "return" || unfinishedWelcomeBack?.on === view.today);
}

export function WelcomeBackPanel({ view: { needs, groups, today } }: { view: CatchUpView }) {
  const act = useApiMutation();
  const domain = useDomain();
  const mayPutAside = useCan("putAside");
  const [mode, setMode] = useState(unfinishedWelcomeBack?.mode);
  useEffect(() => {
    unfinishedWelcomeBack = mode === "everything" ? undefined : { on: today, mode };
  }, [today, mode]);

  const putAside = async () => {
    const result = await act(
      "putAside",
      { domain },
      { done: "Put aside. Weekly reviews will offer it again" },
    );
    if (result.ok) setMode("everything");
  };

  return (
    <>
      <section aria-label="Coming back" className="space-y-4 rounded-xl bg-well p-5">
        <p className="text-base font-medium">{formatWelcomeBack(needs)}</p>
        <div className="flex flex-wrap gap-2">
          <Button
            look={mode ? "plain" : "primary"}
            aria-pressed={mode === "urgent"}
            className="aria-pressed:border-accent"
            onClick={() => setMode("urgent")}
          >
            Just the urgent ones
          </Button>
          <Button
            aria-pressed={mode === "batches"}
            className="aria-pressed:border-accent"
            onClick={() => setMode("batches")}
          >
            The rest in small batches
          </Button>
          {mayPutAside && <Button onClick={() => void putAside()}>Put the rest aside</Button>}
          {mode !== "everything" && (
            <Button look="quiet" onClick={() => setMode("everything")}>
              Show everything
            </Button>
          )}
        </div>
      </section>
      {mode === "urgent" && (
        <CatchUpGroupList unfolded groups={filterGroups(groups, ({ urgent }) => urgent === true)} />
      )}
      {mode === "urgent" && needs.now === 0 && <EmptyList>Nothing is urgent.</EmptyList>}
      {mode === "batches" && <BatchedGroups groups={filterGroups(groups, ({ urgent }) => !urgent)} />}
      {mode === "everything" && <CatchUpGroupList groups={groups} />}
    </>
  );
}

/**
 * Shows catch-up items a few at a time. A batch is not refilled as items are cleared, so that the user can
 * see it finish.
 */
function BatchedGroups({ groups }: { groups: CatchUpItemGroup[] }) {
  const all = groups.flatMap(({ items }) => items.map(({ id }) => id));
  const [{ batch, passed }, setPlace] = useState({ batch: all.slice(0, BATCH_SIZE), passed: [] as string[] });
  const left = all.filter((id) => !batch.includes(id) && !passed.includes(id));
  const shown = filterGroups(groups, ({ id }) => batch.includes(id));
  return (
    <div className="space-y-4">
      <CatchUpGroupList unfolded groups={shown} />
      {shown.length === 0 && (
        <EmptyList>{left.length > 0 ? "That batch is clear." : "That was all of it."}</EmptyList>
      )}
      {left.length > 0 && (
        <Button onClick={() => setPlace({ batch: left.slice(0, BATCH_SIZE), passed: [...passed, ...batch] })}>
          Show the next {Math.min(BATCH_SIZE, left.length)}
        </Button>
      )}
    </div>
  );
}

function filterGroups(groups: CatchUpItemGroup[], keep: (item: AgendaItem) => boolean): CatchUpItemGroup[] {
  return groups
    .map(({ key, items }) => ({ key, items: items.filter(keep), count: items.filter(keep).length }))
    .filter(({ count }) => count > 0);
}
