import type { Participant } from "./desk";

export const titlesOf = ({ items }: { items: { title: string }[] }) => items.map(({ title }) => title);

/** The catch-up's titles, by group. */
export async function caughtUp(reader: Participant, input = {}): Promise<Record<string, string[]>> {
  const { groups } = await reader("getCatchUp", input);
  return Object.fromEntries(groups.map((group: any) => [group.key, titlesOf(group)]));
}

/** A week's titles, for the days that have any. */
export function byWeekday({ days }: any): Record<string, string[]> {
  return Object.fromEntries(
    days.filter(({ count }: any) => count > 0).map((day: any) => [day.weekday, titlesOf(day)]),
  );
}

export async function todo(owner: Participant, title: string, more = {}): Promise<{ id: string }> {
  return { id: (await owner("createTask", { title, ...more })).id };
}

export const LAPSING = { unit: "week", missed: "lapse" };
