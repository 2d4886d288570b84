"use client";

import { ClipboardCheck } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { QueueItem } from "@/lib/contracts/views/review";
import { parseRef } from "@/lib/domain/work/card";
import { setParams } from "../data/address";
import { useDomain } from "../data/desk";
import { useList, useRead } from "../data/queries";
import { Badge } from "../ui/badge";
import { isComposing } from "../ui/form";
import { Empty, ListEnd, Page, Pending } from "../ui/page";
import { Ago } from "../ui/time";
import { RISK } from "../words/labels";
import { EffectPane } from "./effect-pane";
import { ProposalPane } from "./proposal-pane";
import { ReviewPane } from "./review-pane";

export function ReviewScreen() {
  const domain = useDomain();
  return <Queue key={domain} domain={domain} />;
}

function Queue({ domain }: { domain: string | undefined }) {
  const queue = useList("listReviewQueue", { domain });
  const params = useSearchParams();
  const asked = params.get("task") ?? params.get("proposal");
  const [decided, setDecided] = useState<string[]>([]);
  // Once shown, a task stays until it is decided: a riskier arrival must not replace a half-written review.
  const [shown, setShown] = useState<string>();
  const first = queue.items.find(({ id }) => !decided.includes(id));
  if (!shown && first) setShown(first.taskRef ?? first.id);
  const open = asked ?? shown;

  const openNow = useRef(open);
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    openNow.current = open;
    pane.current?.scrollTo(0, 0);
    document
      .querySelector("[data-item][aria-current]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [open]);
  // Back to where the single keys work, and the arrows scroll.
  const leaveField = (event: KeyboardEvent) => {
    const isHere = event.currentTarget.contains(event.target as Node);
    if (event.key === "Escape" && isHere && !isComposing(event)) pane.current?.focus();
  };

  const onDecided = (itemId: string) => {
    setDecided((earlier) => [...earlier, itemId]);
    setShown(undefined);
    // The answer may come when the reviewer is already at another item.
    if (openNow.current !== open) return;
    pane.current?.focus();
    setParams({ task: null, proposal: null }, "replace");
  };

  if (!open && queue.total === 0 && !queue.loading && !queue.error) {
    return (
      <Page title="Review">
        <Empty icon={ClipboardCheck} title="Nothing to review">
          When work is submitted it appears here, with the evidence beside each promise.
        </Empty>
      </Page>
    );
  }

  return (
    <div className="flex flex-col lg:h-full lg:flex-row">
      <div className="shrink-0 border-b lg:w-68 lg:overflow-y-auto lg:border-e lg:border-b-0">
        <h1 className="px-4 pt-4 pb-2 text-base font-semibold">
          Review <span className="ms-1 font-normal text-muted">{queue.total || ""}</span>
        </h1>
        <ul aria-label="Queue" className="flex gap-0.5 px-2 pb-2 max-lg:overflow-x-auto lg:flex-col">
          {queue.items.map((item) => (
            <QueueLine key={item.id} item={item} current={(item.taskRef ?? item.id) === open} />
          ))}
        </ul>
        <ListEnd list={queue} />
      </div>
      <div
        ref={pane}
        tabIndex={-1}
        onKeyDown={leaveField}
        className="relative min-w-0 flex-1 outline-none lg:scroll-pb-28 lg:overflow-y-auto"
      >
        {open ? (
          params.has("task") || parseRef(open) ? (
            <OpenTask
              key={open}
              taskRef={open}
              itemId={queue.items.find(({ taskRef }) => taskRef === open)?.id}
              onDecided={onDecided}
            />
          ) : (
            <ProposalPane key={open} id={open} onDecided={onDecided} />
          )
        ) : (
          queue.total > 0 && (
            <Empty icon={ClipboardCheck} title="You have had your say">
              What is left in the queue needs another reviewer.
            </Empty>
          )
        )}
      </div>
    </div>
  );
}

interface OpenTaskProps {
  taskRef: string;
  /** Of the submission or the effect that the queue lists for it. */
  itemId: string | undefined;
  onDecided: (itemId: string) => void;
}

function OpenTask({ taskRef, itemId, onDecided }: OpenTaskProps) {
  const { data: task, error, isFetchedAfterMount } = useRead("getTask", { id: taskRef });
  if (!task) return <Pending error={error} />;
  // What is remembered from an earlier round would open on the submission that was judged then.
  const isOld =
    itemId !== undefined && ![...task.submissions, ...task.effects].some(({ id }) => id === itemId);
  if (isOld && !isFetchedAfterMount) return <Pending error={null} />;
  const submission = task.submissions.at(-1);
  // A request comes first. It is decided apart from the submission's form, which cannot hold another.
  if (task.effects.some(({ state }) => state === "pending") || (!submission && task.effects.length > 0))
    return <EffectPane task={task} onDecided={onDecided} />;
  if (!submission)
    return <Empty icon={ClipboardCheck} title={`Nothing has been submitted for ${task.ref}`} />;
  return <ReviewPane task={task} latest={submission} onDecided={onDecided} />;
}

function QueueLine({ item, current }: { item: QueueItem; current: boolean }) {
  return (
    <li className="max-lg:w-60 max-lg:shrink-0">
      <button
        data-item="opens"
        type="button"
        aria-current={current || undefined}
        onClick={() => setParams({ task: item.taskRef ?? null, proposal: item.taskRef ? null : item.id })}
        className="flex size-full flex-col gap-1 rounded-lg px-2 py-2 text-start -outline-offset-2 hover:bg-well aria-[current]:bg-sunken"
      >
        <span dir="auto" className="line-clamp-2 font-medium wrap-anywhere">
          {item.title}
        </span>
        <span className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <span>
            {item.taskRef && `${item.taskRef} · ${item.submittedBy.name} · `}
            <Ago at={item.submittedAt} />
          </span>
          {item.kind === "effect" && <Badge of={["Asks permission", "accent"]} />}
          {item.kind === "proposal" && <Badge of={["Plan for filing", "accent"]} />}
          {item.kind === "dispute" && <Badge of={["Disputed", "warn"]} />}
          {item.effectiveRisk !== "low" && item.effectiveRisk !== "medium" && (
            <Badge of={[`${RISK[item.effectiveRisk]} risk`, "warn"]} />
          )}
        </span>
      </button>
    </li>
  );
}
