export const METRICS_PERIOD_WEEKS = [12, 26, 52] as const;

export function parseMetricsPeriod(asked: string | null | undefined): number {
  return METRICS_PERIOD_WEEKS.find((weeks) => String(weeks) === asked) ?? METRICS_PERIOD_WEEKS[0];
}
