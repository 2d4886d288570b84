import fc from "fast-check";
import { expect, test } from "vitest";
import { secondsBetween } from "@/lib/domain/agenda/time";
import { itemTitles, createTodo } from "../support/agenda";
import {
  seriesFallsOn,
  firstOccurrenceFrom,
  getCalendarDay,
  plusDays,
  type ReferenceRepeatRule,
  FAST_CHECK_OPTIONS,
} from "../support/calendar";
import { openTestApp } from "../support/test-app";
import { expectLedgerInvariants } from "../support/invariants";
import { quarterHoursAround, wallClockTimeIn } from "../support/zones";
import { sampleOrSoak } from "../support/sweep";

// The owner keeps a diary of their own beside Docket. It is written from what they do, never from what Docket answers.

interface Entry {
  id: string;
  title: string;
  dueOn?: string | undefined;
  plannedOn?: string | undefined;
  chaseOn?: string | undefined;
  leadDays?: number;
  series?: { rule: ReferenceRepeatRule; first: string; from?: "completion"; missed?: "lapse" };
  canWait?: boolean;
}

const SERIES: Record<string, NonNullable<Entry["series"]>> = {
  Rent: { rule: { every: 1, unit: "month" }, first: "2027-01-31" },
  Meter: { rule: { every: 3, unit: "month" }, first: "2027-01-29" },
  Insurance: { rule: { every: 1, unit: "year" }, first: "2027-06-15" },
  Bins: { rule: { every: 1, unit: "week" }, first: "2027-01-05", missed: "lapse" },
  Stretch: { rule: { every: 1, unit: "day" }, first: "2027-01-02", missed: "lapse" },
  Swim: { rule: { every: 2, unit: "week", weekdays: ["mon", "sat"] }, first: "2027-01-04", missed: "lapse" },
  Dentist: { rule: { every: 6, unit: "month" }, first: "2027-02-10", from: "completion" },
  Ferns: { rule: { every: 10, unit: "day" }, first: "2027-01-06", from: "completion" },
};
const BORN = { Ada: "2020-02-29", Bo: "2019-01-03", Cy: "2021-08-31" };
const LINES = { Passport: "2027-04-04", Boiler: "2027-11-07" };
const CHOIR: ReferenceRepeatRule = { every: 1, unit: "week" };

function expectedOn(today: string, diary: Entry[], visits: [string, string][]): Record<string, string[]> {
  const titles = (fits: (entry: Entry) => unknown) => diary.filter(fits).map(({ title }) => title);
  const groups = {
    overdue: titles(({ dueOn }) => dueOn && dueOn < today),
    today: [
      ...titles(({ dueOn, plannedOn }) => dueOn === today || plannedOn === today),
      ...visits.filter(([, on]) => on === today).map(([title]) => title),
      ...(seriesFallsOn(CHOIR, "2027-01-07", today) ? ["Choir"] : []),
    ],
    upcoming: titles(
      ({ dueOn, leadDays = 3 }) => dueOn && today < dueOn && dueOn <= plusDays(today, leadDays),
    ),
    birthdays: Object.entries(BORN).flatMap(([name, born]) =>
      firstOccurrenceFrom({ every: 1, unit: "year" }, born, today) <= plusDays(today, 14) ? name : [],
    ),
    chase: titles(({ chaseOn }) => chaseOn && chaseOn <= today),
  };
  return sorted(groups);
}

function sorted(groups: Record<string, string[]>): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([key, all]) => (all.length > 0 ? [[key, all.toSorted()]] : [])),
  );
}

test("through a year with breaks, the catch-up holds just what the owner's diary does", async () => {
  const timeZone = "Pacific/Auckland";
  const dice = fc.sample(fc.noBias(fc.nat(1_000_000)), { seed: FAST_CHECK_OPTIONS.seed, numRuns: 20_000 });
  const roll = (sides: number) => dice.pop()! % sides;
  const app = await openTestApp({
    now: "2027-01-01T00:00:00.000Z",
    notes: {
      ...Object.fromEntries(
        Object.entries(BORN).map(([name, born]) => [`${name}.md`, `---\nbirthday: ${born}\n---\n`]),
      ),
      "Plan.md": Object.entries(LINES)
        .map(([text, day]) => `- [ ] ${text} 📅 ${day}`)
        .join("\n"),
    },
  });
  const { key: owner } = app;
  await app.owner("updateSettings", { timeZone, weeksToVault: true });
  await owner("addAppointment", {
    title: "Choir",
    on: "2027-01-07",
    at: "19:30",
    minutes: 90,
    repeat: CHOIR,
  });
  await owner("addAppointment", { title: "Work", kind: "commitment", at: "09:00", repeat: { unit: "day" } });

  let diary: Entry[] = Object.entries(LINES).map(([title, dueOn]) => ({ id: "", title, dueOn }));
  for (const [title, series] of Object.entries(SERIES)) {
    const { rule, first: dueOn, ...manner } = series;
    diary.push({
      ...(await createTodo(owner, title, { dueOn, repeat: { ...rule, ...manner } })),
      title,
      dueOn,
      series,
    });
  }
  const visits: [string, string][] = [];
  const met = { returns: 0, tidied: 0, undone: 0, aside: 0, done: 0 };

  async function takeOn(today: string) {
    const [title, day] = [`Thing of ${today}`, plusDays(today, 1 + roll(30))];
    const kind = roll(5);
    if (kind === 0) {
      await owner("addAppointment", { title, on: day, at: ["00:15", "02:30", "23:30"][roll(3)] });
      visits.push([title, day]);
    } else if (kind === 1) {
      const task = await createTodo(owner, title);
      await owner("moveTask", { ...task, to: "waiting", wait: { on: "the joiner", chaseOn: day } });
      diary.push({ ...task, title, chaseOn: day });
    } else {
      const dates = {
        dueOn: kind > 2 ? day : undefined,
        plannedOn: plusDays(today, roll(9)),
        leadDays: roll(12),
      };
      const canWait = roll(3) > 0;
      diary.push({
        ...(await createTodo(owner, title, { ...dates, dueKind: canWait ? "soft" : "hard" })),
        title,
        ...dates,
        canWait,
      });
    }
  }

  async function finish(entry: Entry, today: string) {
    const { id, series, dueOn = today } = entry;
    await owner(series && roll(5) === 0 ? "skipOccurrence" : "completeTask", { id });
    met.done++;
    if (!series) diary = diary.filter((other) => other !== entry);
    else if (series.from) entry.dueOn = firstOccurrenceFrom(series.rule, today, plusDays(today, 1));
    else entry.dueOn = firstOccurrenceFrom(series.rule, series.first, plusDays(dueOn, 1));
  }

  // The sample takes in a change of the clocks, and several breaks.
  const lastDay = sampleOrSoak({ sample: "2027-06-15", soak: "2028-01-05" });
  let [backOn, lastSeenAt] = ["", ""];
  for (let today = "2027-01-02"; today <= lastDay; today = plusDays(today, 1)) {
    const clock = ["00:30", "12:00", "23:30"][roll(3)]!;
    app.advanceClock(
      secondsBetween(
        app.now(),
        quarterHoursAround(today).find((at) => wallClockTimeIn(timeZone, at) === `${today}T${clock}`)!,
      ),
    );
    for (const entry of diary)
      if (entry.series?.missed && entry.dueOn! < today)
        entry.dueOn = firstOccurrenceFrom(entry.series.rule, entry.series.first, today);

    // It is read on days away too, as an agent's briefing would.
    const check = async () => {
      const { mode, groups } = await owner("getCatchUp", { limit: 200 });
      const expected = expectedOn(today, diary, visits);
      const shown = Object.fromEntries(groups.map((group: any) => [group.key, itemTitles(group)]));
      expect(sorted(shown), `${today} ${clock}`).toEqual(expected);
      return { mode, overdue: expected.overdue ?? [] };
    };
    const { mode, overdue } = await check();
    if (today < backOn) continue;

    const isReturn = overdue.length > 10 || secondsBetween(lastSeenAt, app.now()) >= 7 * 86_400;
    expect(mode, today).toBe(isReturn ? "return" : "normal");
    const { tidied } = await owner("markSeen");
    lastSeenAt = app.now();
    met.tidied += tidied?.count ?? 0;
    if (tidied && roll(sampleOrSoak({ sample: 2, soak: 10 })) === 0)
      met.undone += Number((await owner("undoBatch", { id: tidied.batchId })).undoneAt !== null);
    if (isReturn && met.returns++ % 2 === 0) {
      const aside = diary.filter(
        ({ canWait, dueOn = today, plannedOn = "" }) => canWait && dueOn < today && plannedOn < today,
      );
      expect((await owner("putAside")).count, today).toBe(aside.length);
      diary = diary.filter((entry) => !aside.includes(entry));
      met.aside += aside.length;
    }
    await check();

    for (const entry of diary.filter(
      ({ id, dueOn, chaseOn, plannedOn }) => id && (dueOn ?? chaseOn ?? plannedOn)! <= today,
    ))
      if (roll(3) === 0) await finish(entry, today);
    if (roll(2) === 0) await takeOn(today);
    backOn = plusDays(
      today,
      getCalendarDay(today).index % 50 === 0 || roll(40) === 0 ? 7 + roll(25) : 1 + Number(roll(6) === 0),
    );
  }

  for (const [what, count] of Object.entries(met))
    expect(count, what).toBeGreaterThan(sampleOrSoak({ sample: 0, soak: 2 }));
  expectLedgerInvariants(app.sqlite());
});
