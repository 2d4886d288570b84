import fc from "fast-check";
import { afterAll, beforeAll, describe, vi } from "vitest";
import { plusDays } from "./calendar";

/** Each with its hours from UTC at the start of 2027, and that year's changes, from the published rules. */
export const ZONE_OFFSETS_2027: Record<string, [first: number, ...changes: [at: string, hours: number][]]> = {
  "America/Chicago": [-6, ["2027-03-14T08:00Z", -5], ["2027-11-07T07:00Z", -6]],
  "America/St_Johns": [-3.5, ["2027-03-14T05:30Z", -2.5], ["2027-11-07T04:30Z", -3.5]],
  // It skips midnight itself.
  "America/Havana": [-5, ["2027-03-14T05:00Z", -4], ["2027-11-07T05:00Z", -5]],
  "Europe/London": [0, ["2027-03-28T01:00Z", 1], ["2027-10-31T01:00Z", 0]],
  "Pacific/Auckland": [13, ["2027-04-03T14:00Z", 12], ["2027-09-25T14:00Z", 13]],
  "Australia/Lord_Howe": [11, ["2027-04-03T15:00Z", 10.5], ["2027-10-02T15:30Z", 11]],
  "Asia/Kathmandu": [5.75],
  "Pacific/Kiritimati": [14],
  "Pacific/Pago_Pago": [-11],
};

/** Such as `2027-03-14T01:30`, without asking Intl. */
export function wallClockTimeIn(zone: string, instant: string): string {
  const [first, ...changes] = ZONE_OFFSETS_2027[zone]!;
  const hours = changes.findLast(([at]) => Date.parse(at) <= Date.parse(instant))?.[1] ?? first;
  return new Date(Date.parse(instant) + hours * 3_600_000).toISOString().slice(0, 16);
}

/** Every quarter of an hour that could belong to the day, somewhere. */
export function quarterHoursAround(day: string): string[] {
  return Array.from({ length: 4 * 54 }, (_, index) =>
    new Date(Date.parse(day) + (index / 4 - 15) * 3_600_000).toISOString(),
  );
}

/** A day of 2027 in a zone, more often than not at a change of its clocks. */
export const anyZonedDay = fc.constantFrom(...Object.keys(ZONE_OFFSETS_2027)).chain((zone) => {
  const [, ...changes] = ZONE_OFFSETS_2027[zone]!;
  const near = changes.map(([at]) =>
    fc.integer({ min: -1, max: 1 }).map((days) => plusDays(at.slice(0, 10), days)),
  );
  return fc.record({
    zone: fc.constant(zone),
    day: fc.oneof(
      fc.nat(360).map((days) => plusDays("2027-01-03", days)),
      ...near,
    ),
  });
});

export const anyTimeOfDay = fc
  .tuple(fc.oneof(fc.nat(3), fc.nat(23)), fc.constantFrom("00", "15", "30", "45"))
  .map(([hour, minute]) => `${String(hour).padStart(2, "0")}:${minute}`);

/** Runs the tests with the process itself far to the west, and far to the east. */
export function describeInExtremeZones(tests: () => void): void {
  describe.each(["America/Adak", "Pacific/Chatham"])("with TZ=%s", (zone) => {
    beforeAll(() => void vi.stubEnv("TZ", zone));
    afterAll(() => void vi.unstubAllEnvs());
    tests();
  });
}
