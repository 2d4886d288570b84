"use client";

import { keepPreviousData } from "@tanstack/react-query";
import type { MetricsView } from "@/lib/contracts/views/guardrails";
import { dayInTimeZone, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import { formatCount } from "@/lib/domain/text";
import { sum } from "@/lib/domain/values";
import { useApiQuery } from "../data/queries";
import { useToday, useUrlChoice, useSettings } from "../data/session";
import { setQueryParams } from "../data/urls";
import { humaniseName, type ColourTone } from "../labels/labels";
import { formatShortDate, formatRelativeDay, formatShortDuration } from "../labels/time";
import { ProgressBar } from "../ui/badge";
import { SegmentedControl } from "../ui/fields";
import { PageLayout, LoadingOrError, Hint } from "../ui/page";
import { WeeklyBarChart, MetricPanel, type ChartSeries } from "./chart";

type WeeklyMetricName = Exclude<keyof MetricsView["weeks"][number], "week" | "from">;

const PERIOD_WEEKS = [12, 26, 52] as const;

const formatPercent = (share: number) => `${Math.round(100 * share)}%`;
const formatDollars = (usd: number) => `$${usd.toFixed(usd < 0.1 ? 3 : 2)}`;

export function MetricsScreen() {
  const weeks = useUrlChoice("weeks", PERIOD_WEEKS) ?? PERIOD_WEEKS[0];
  const { data, error } = useApiQuery("getMetrics", { weeks }, { placeholderData: keepPreviousData });
  return (
    <PageLayout title="Metrics" lead="How the work and the agents have been doing, week by week.">
      <div className="space-y-4">
        <div className="w-fit">
          <SegmentedControl
            label="Period"
            of={PERIOD_WEEKS.map((count) => [String(count), `${count} weeks`])}
            value={String(weeks)}
            onChange={(value) => setQueryParams({ weeks: value })}
          />
        </div>
        {data ? <MetricsCharts metrics={data} /> : <LoadingOrError error={error} />}
      </div>
    </PageLayout>
  );
}

function MetricsCharts({ metrics: { weeks, firstTime, lastVerifiedRestoreAt } }: { metrics: MetricsView }) {
  const today = useToday();
  const { timeZone } = useSettings();
  const labels = weeks.map(({ from }) => formatShortDate(from, today));
  const of = (figure: WeeklyMetricName, name: string, tone: ColourTone = "accent"): ChartSeries => ({
    name,
    tone,
    values: weeks.map((week) => week[figure]),
  });
  const total = (figure: WeeklyMetricName) => sum(weeks.map((week) => week[figure] ?? 0));
  const countChart = (title: string, figure: WeeklyMetricName, noun: string, tone?: ColourTone) => (
    <WeeklyBarChart
      title={title}
      headline={formatCount(total(figure), noun)}
      labels={labels}
      series={[of(figure, title, tone)]}
    />
  );
  const measureChart = (
    title: string,
    figure: WeeklyMetricName,
    format: (value: number) => string,
    most?: number,
  ) => {
    const last = weeks.findLast((week) => week[figure] !== null);
    const when =
      last === weeks.at(-1) ? "this week" : `in the week of ${formatShortDate(last?.from ?? today, today)}`;
    return (
      <WeeklyBarChart
        title={title}
        headline={last ? `${format(last[figure] ?? 0)} ${when}` : "Nothing to measure yet"}
        labels={labels}
        series={[of(figure, title)]}
        format={format}
        most={most}
      />
    );
  };
  const reviewed = sum(firstTime.map((one) => one.reviewed));
  const approved = sum(firstTime.map((one) => one.approved));
  return (
    <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {countChart("Work accepted", "accepted", "task", "good")}
      {/* The scale is at least one minute, so that a wait of a few seconds does not fill the chart. */}
      {measureChart(
        "Wait for review, median",
        "reviewWaitSeconds",
        formatShortDuration,
        Math.max(MINUTE_SECONDS, ...weeks.map((week) => week.reviewWaitSeconds ?? 0)),
      )}
      <MetricPanel
        title="Approved first time"
        headline={reviewed > 0 ? formatPercent(approved / reviewed) : "Nothing to measure yet"}
      >
        {firstTime.map((one) => (
          <div key={one.agent.id} className="space-y-1 text-xs">
            <div className="flex justify-between gap-2">
              <bdi className="truncate font-medium">{one.agent.name}</bdi>
              <span className="shrink-0 text-muted tabular-nums">
                {one.approved} of {one.reviewed}
              </span>
            </div>
            <ProgressBar fraction={one.approved / one.reviewed} tone="good" />
          </div>
        ))}
      </MetricPanel>
      {measureChart("Clauses that cite evidence", "evidenceShare", formatPercent, 1)}
      {countChart("Claim conflicts", "claimConflicts", "conflict", "warn")}
      {countChart("Expired leases", "expiredLeases", "lease", "bad")}
      {measureChart("Model cost for each accepted task", "costPerAcceptedUsd", formatDollars)}
      <WeeklyBarChart
        title="Nudges"
        headline={`${total("nudgesSent")} sent, ${total("nudgesSuppressed")} suppressed`}
        labels={labels}
        series={[of("nudgesSent", "Sent"), of("nudgesSuppressed", "Suppressed", "plain")]}
      />
      <WeeklyBarChart
        title="Corrections to filing"
        headline={`${total("corrections")} in ${formatCount(total("filed"), "item")}`}
        labels={labels}
        series={[of("corrections", "Corrections", "warn")]}
      />
      <WeeklyBarChart
        title="Docket's own calls to the model"
        headline={[
          formatCount(total("modelCalls"), "call"),
          total("modelTokens") > 0 && formatCount(total("modelTokens"), "token"),
          total("modelCostUsd") > 0 && formatDollars(total("modelCostUsd")),
        ]
          .filter(Boolean)
          .join(", ")}
        labels={labels}
        series={[of("modelCalls", "Calls")]}
      />
      <MetricPanel
        title="Last verified restore"
        headline={
          lastVerifiedRestoreAt
            ? humaniseName(formatRelativeDay(dayInTimeZone(timeZone, lastVerifiedRestoreAt), today))
            : "Never"
        }
      >
        <Hint>A restore drill brings the newest backup back in a temporary folder, and verifies it.</Hint>
      </MetricPanel>
    </div>
  );
}
