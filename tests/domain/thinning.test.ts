import { expect, test } from "vitest";
import { addSeconds, DAY_SECONDS, secondsBetween } from "@/lib/domain/agenda/time";
import { selectBackupsToDelete } from "@/lib/domain/backups/retention";

test("years of daily backups thin to days, weeks, months and years, with no gap that grows by itself", () => {
  let kept: { at: string }[] = [];
  let now = "2027-01-01T03:00:00.000Z";
  for (let day = 0; day < 4 * 365; day++, now = addSeconds(now, DAY_SECONDS)) {
    kept.push({ at: now });
    const gone = selectBackupsToDelete(kept, now);
    kept = kept.filter((backup) => !gone.includes(backup));
  }
  const ages = kept.map(({ at }) => secondsBetween(at, now) / DAY_SECONDS).reverse();
  const widestGap = (upTo: number) =>
    Math.max(...ages.flatMap((age, at) => (at > 0 && age <= upTo ? age - ages[at - 1]! : [])));
  expect([
    widestGap(14),
    widestGap(91),
    widestGap(366) <= 37,
    kept.length <= 42,
    kept[0]!.at.slice(0, 10),
  ]).toEqual([1, 7, true, true, "2027-01-01"]);
});

test("a clock that has leapt ahead takes none of the newest three", () => {
  const backups = [1, 2, 3, 4, 5].map((day) => ({ at: `2027-01-0${day}T03:00:00.000Z` }));
  expect(selectBackupsToDelete(backups, "2099-01-01T00:00:00.000Z")).toEqual([backups[1]]);
});
