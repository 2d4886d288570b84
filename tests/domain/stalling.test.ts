import fc from "fast-check";
import { expect, test } from "vitest";
import { stalledCaseCutoff } from "@/lib/domain/agenda/catch-up";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { FAST_CHECK_OPTIONS } from "../support/calendar";

const NOW = "2027-03-01T09:00:00.000Z";
const daysAgo = (days: number) => addSeconds(NOW, -days * DAY_SECONDS);

test("the cutoff is reached by counting back the days on which the owner was here", () => {
  const wasAway = fc.array(fc.boolean(), { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(wasAway, fc.integer({ min: 1, max: 30 }), (away, days) => {
      const absences = away.flatMap((was, ago) =>
        was ? [{ leftAt: daysAgo(ago + 1), backAt: daysAgo(ago) }] : [],
      );
      let ago = 0;
      for (let here = 0; here < days; ago++) if (!away[ago]) here++;
      expect(stalledCaseCutoff(absences, days, NOW)).toBe(daysAgo(ago));
      expect(stalledCaseCutoff(absences.toReversed(), days, NOW)).toBe(daysAgo(ago));
    }),
    FAST_CHECK_OPTIONS,
  );
});

test("an absence counts whole when the days run out inside it", () => {
  expect(stalledCaseCutoff([{ leftAt: daysAgo(30), backAt: daysAgo(2) }], 7, NOW)).toBe(daysAgo(35));
});
