export const PERIODS = [12, 26, 52] as const;

export function weeksOf(asked: string | null | undefined): number {
  return PERIODS.find((weeks) => String(weeks) === asked) ?? PERIODS[0];
}
