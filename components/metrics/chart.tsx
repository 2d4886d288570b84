import clsx from "clsx";
import type { ReactNode } from "react";
import { sum } from "@/lib/domain/values";
import { TONE_FILL_CLASSES } from "../ui/badge";
import type { ColourTone } from "../labels/labels";

export interface ChartSeries {
  name: string;
  tone: ColourTone;
  /** One value for each week. Null means that there was nothing to measure that week. */
  values: (number | null)[];
}

interface Props {
  title: string;
  /** The summary figure that is shown above the chart. */
  headline: string;
  labels: string[];
  series: ChartSeries[];
  format?: (value: number) => string;
  /** The top of the chart's scale. It defaults to the height of the tallest bar. */
  most?: number;
}

export function MetricPanel({
  title,
  headline,
  children,
}: Pick<Props, "title" | "headline"> & { children?: ReactNode }) {
  return (
    <section aria-label={title} className="relative flex flex-col gap-3 rounded-lg border p-4">
      <div>
        <h2 className="text-muted">{title}</h2>
        <p className="text-lg font-semibold tabular-nums">{headline}</p>
      </div>
      {children}
    </section>
  );
}

/** A stacked bar chart by week, with the same figures in a hidden table for screen readers. */
export function WeeklyBarChart({
  title,
  headline,
  labels,
  series,
  format = (value) => value.toLocaleString("en"),
  most,
}: Props) {
  const top = most ?? Math.max(...labels.map((_, at) => sum(series.map(({ values }) => values[at] ?? 0))));
  const cell = (value: number | null | undefined) => (typeof value === "number" ? format(value) : "none");
  return (
    <MetricPanel title={title} headline={headline}>
      <div aria-hidden className="mt-auto space-y-1 text-xs text-muted">
        <div className="flex h-4 items-center gap-3">
          <span className="flex-1 tabular-nums">{top > 0 && format(top)}</span>
          {series.length > 1 &&
            series.map(({ name, tone }) => (
              <span key={name} className="flex items-center gap-1">
                <span className={clsx("size-2 rounded-xs", TONE_FILL_CLASSES[tone])} />
                {name}
              </span>
            ))}
        </div>
        <div className="flex h-20 gap-0.5 border-y [border-top-style:dashed]">
          {labels.map((label, at) => (
            <div
              key={at}
              title={`${label}: ${series.map(({ values }) => cell(values[at])).join(", ")}`}
              className="flex min-w-0 flex-1 flex-col-reverse hover:bg-sunken"
            >
              {series.map(
                ({ name, tone, values }) =>
                  Boolean(values[at]) && (
                    <div
                      key={name}
                      className={clsx("min-h-0.5 last:rounded-t-xs", TONE_FILL_CLASSES[tone])}
                      style={{ height: `${(100 * (values[at] ?? 0)) / top}%` }}
                    />
                  ),
              )}
            </div>
          ))}
        </div>
        <div className="flex justify-between">
          <span>{labels[0]}</span>
          <span>This week</span>
        </div>
      </div>
      <div className="sr-only">
        <table>
          <thead>
            <tr>
              <th>Week of</th>
              {series.map(({ name }) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {labels.map((label, at) => (
              <tr key={at}>
                <th scope="row">{label}</th>
                {series.map(({ name, values }) => (
                  <td key={name}>{cell(values[at])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </MetricPanel>
  );
}
