"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { MetricsView } from "@/lib/contracts/views/oversight";
import { dayIn } from "@/lib/domain/agenda/time";
import { MINUTE } from "@/lib/domain/agenda/time";
import { counted } from "@/lib/domain/text";
import { sum } from "@/lib/domain/values";
import { setParams } from "../data/address";
import { useDesk, useToday } from "../data/desk";
import { useRead } from "../data/queries";
import { Meter } from "../ui/badge";
import { Segments } from "../ui/fields";
import { Page, Pending } from "../ui/page";
import { inWords, type Tone } from "../words/labels";
import { sayDate, sayDay, sayDuration } from "../words/time";
import { Chart, Panel, type Series } from "./chart";
import { PERIODS, weeksOf } from "./period";

type Figure = Exclude<keyof MetricsView["weeks"][number], "week" | "from">;

const percent = (share: number) => `${Math.round(100 * share)}%`;
const dollars = (usd: number) => `$${usd.toFixed(usd < 0.1 ? 3 : 2)}`;

export function MetricsScreen() {
  const asked = useSearchParams().get("weeks");
  const weeks = weeksOf(asked);
  const { data, error } = useRead("getMetrics", { weeks }, { placeholderData: keepPreviousData });
  return (
    <Page title="Metrics" lead="How the work and the agents have been doing, week by week.">
      <div className="space-y-4">
        <div className="w-fit">
          <Segments
            label="Period"
            of={PERIODS.map((count) => [String(count), `${count} weeks`])}
            value={String(weeks)}
            onChange={(value) => setParams({ weeks: value })}
          />
        </div>
        {data ? <Charts metrics={data} /> : <Pending error={error} />}
      </div>
    </Page>
  );
}

function Charts({ metrics: { weeks, firstTime, lastVerifiedRestoreAt } }: { metrics: MetricsView }) {
  const today = useToday();
  const { timeZone } = useDesk().settings;
  const labels = weeks.map(({ from }) => sayDate(from, today));
  const of = (figure: Figure, name: string, tone: Tone = "accent"): Series => ({
    name,
    tone,
    values: weeks.map((week) => week[figure]),
  });
  const total = (figure: Figure) => sum(weeks.map((week) => week[figure] ?? 0));
  const counting = (title: string, figure: Figure, noun: string, tone?: Tone) => (
    <Chart
      title={title}
      headline={counted(total(figure), noun)}
      labels={labels}
      series={[of(figure, title, tone)]}
    />
  );
  const measuring = (title: string, figure: Figure, say: (value: number) => string, most?: number) => {
    const last = weeks.findLast((week) => week[figure] !== null);
    const when =
      last === weeks.at(-1) ? "this week" : `in the week of ${sayDate(last?.from ?? today, today)}`;
    return (
      <Chart
        title={title}
        headline={last ? `${say(last[figure] ?? 0)} ${when}` : "Nothing to measure yet"}
        labels={labels}
        series={[of(figure, title)]}
        say={say}
        most={most}
      />
    );
  };
  const [reviewed, approved] = [
    sum(firstTime.map((one) => one.reviewed)),
    sum(firstTime.map((one) => one.approved)),
  ];
  return (
    <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {counting("Work accepted", "accepted", "task", "good")}
      {/* A scale of at least a minute, or a wait of a moment would fill it. */}
      {measuring(
        "Wait for review, median",
        "reviewWaitSeconds",
        sayDuration,
        Math.max(MINUTE, ...weeks.map((week) => week.reviewWaitSeconds ?? 0)),
      )}
      <Panel
        title="Approved first time"
        headline={reviewed > 0 ? percent(approved / reviewed) : "Nothing to measure yet"}
      >
        {firstTime.map((one) => (
          <div key={one.agent.id} className="space-y-1 text-xs">
            <div className="flex justify-between gap-2">
              <bdi className="truncate font-medium">{one.agent.name}</bdi>
              <span className="shrink-0 text-muted tabular-nums">
                {one.approved} of {one.reviewed}
              </span>
            </div>
            <Meter fraction={one.approved / one.reviewed} tone="good" />
          </div>
        ))}
      </Panel>
      {measuring("Clauses that cite evidence", "evidenceShare", percent, 1)}
      {counting("Claim conflicts", "claimConflicts", "conflict", "warn")}
      {counting("Expired leases", "expiredLeases", "lease", "bad")}
      {measuring("Model cost for each accepted task", "costPerAcceptedUsd", dollars)}
      <Chart
        title="Nudges"
        headline={`${total("nudgesSent")} sent, ${total("nudgesSuppressed")} suppressed`}
        labels={labels}
        series={[of("nudgesSent", "Sent"), of("nudgesSuppressed", "Suppressed", "plain")]}
      />
      <Chart
        title="Corrections to filing"
        headline={`${total("corrections")} in ${counted(total("filed"), "item")}`}
        labels={labels}
        series={[of("corrections", "Corrections", "warn")]}
      />
      <Panel
        title="Last verified restore"
        headline={
          lastVerifiedRestoreAt ? inWords(sayDay(dayIn(timeZone, lastVerifiedRestoreAt), today)) : "Never"
        }
      >
        <p className="text-xs text-muted">
          A restore drill brings the newest backup back in a temporary folder, and verifies it.
        </p>
      </Panel>
    </div>
  );
}
