import type { TestParticipant } from "./test-app";

export const itemTitles = ({ items }: { items: { title: string }[] }) => items.map(({ title }) => title);

/** The catch-up's titles, by group. */
export async function catchUpTitlesByGroup(
  reader: TestParticipant,
  input = {},
): Promise<Record<string, string[]>> {
  const { groups } = await reader("getCatchUp", input);
  return Object.fromEntries(groups.map((group: any) => [group.key, itemTitles(group)]));
}

/** A week's titles, for the days that have any. */
export function titlesByWeekday({ days }: any): Record<string, string[]> {
  return Object.fromEntries(
    days.filter(({ count }: any) => count > 0).map((day: any) => [day.weekday, itemTitles(day)]),
  );
}

export async function createTodo(owner: TestParticipant, title: string, more = {}): Promise<{ id: string }> {
  return { id: (await owner("createTask", { title, ...more })).id };
}

export const WEEKLY_LAPSING_REPEAT = { unit: "week", missed: "lapse" };
