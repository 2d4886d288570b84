import fc from "fast-check";
import { expect, test } from "vitest";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { getRefusalFromError } from "@/lib/domain/decision";
import { createTestApp, type TestParticipant } from "../support/test-app";
import { READY_TASK_INPUT } from "../support/work";
import { sampleOrSoak } from "../support/sweep";

// Judges a delegation by what its holder can really do, and not by the rule that was meant to narrow it.
const ACTIONS = ["getTask", "listTasks", "updateTask", "claimTask", "getNote", "step:ready:draft"];
const NOTES = {
  "A/One.md": "x",
  "A/Deep/Two.md": "x",
  "A/Deep/Hidden.md": "---\nsensitivity: restricted\n---\nx",
  "B/Three.md": "x",
};
const TASKS = [
  { caseId: "C-1" },
  { caseId: "C-1", sensitivity: "restricted" },
  { caseId: "C-2", riskLevel: "medium" },
  { domain: "life", sensitivity: "private" },
  { riskLevel: "restricted", reviewGate: "human_before_and_after_effect" },
];

const some = <T>(values: T[]) => fc.subarray(values, { minLength: 1 });
const terms = fc.record(
  {
    actions: fc.oneof(fc.constant(ACTIONS), some(ACTIONS)),
    targets: fc.record(
      {
        domains: some(["work", "life"]),
        cases: some(["C-1", "C-2"]),
        tasks: some(["T-1", "T-2", "T-3", "T-4", "T-5"]),
        folders: some(["A", "A/Deep", "B"]),
      },
      { requiredKeys: [] },
    ),
    fields: some(["priority", "tags"]),
    maxRisk: fc.constantFrom("low", "medium", "high", "restricted"),
    maxSensitivity: fc.constantFrom("normal", "private", "restricted", "highly_restricted"),
    days: fc.integer({ min: 1, max: 3 }),
    depth: fc.integer({ min: 0, max: 3 }),
  },
  { requiredKeys: [] },
);
/** Mostly one or two limits at a time, or nearly every delegation would be refused. */
const delegation = fc
  .tuple(
    terms,
    fc.subarray(["targets", "fields", "maxRisk", "maxSensitivity", "days", "depth", "actions"], {
      maxLength: 2,
    }),
  )
  .map(
    ([all, kept]) =>
      Object.fromEntries(Object.entries(all).filter(([name]) => kept.includes(name))) as typeof all,
  );

async function powersOf(agent: TestParticipant): Promise<string[]> {
  const can = (what: string, call: Promise<any>, more = (_: any): string[] => []) =>
    call.then(
      (answer) => [what, ...more(answer)],
      (error) => (getRefusalFromError(error) ? [] : Promise.reject(error)),
    );
  const tries = [
    can("list", agent("listTasks"), ({ items }) => items.map(({ ref }: any) => `list ${ref}`)),
    ...Object.keys(NOTES).map((path) => can(`read ${path}`, agent("getNote", { path }))),
    ...TASKS.flatMap((_, index) => {
      const id = `T-${index + 1}`;
      return [
        can(`get ${id}`, agent("getTask", { id }), ({ nextActions }) =>
          nextActions.map(({ operation, to }: any) => `${operation} ${to} ${id}`),
        ),
        // These set what is there already, so that trying changes nothing.
        can(`priority ${id}`, agent("updateTask", { id, priority: "P2" })),
        can(`tags ${id}`, agent("updateTask", { id, tags: [] })),
      ];
    }),
  ];
  return (await Promise.all(tries)).flat();
}

test(
  "no chain of delegation ever lets anybody do more than the one before, then or later",
  { timeout: 120_000 },
  async () => {
    const app = await createTestApp({ notes: NOTES });
    const { owner } = app;
    const numRuns = sampleOrSoak({ sample: 8, soak: 40 });
    const seen = { given: 0, refused: 0, powers: 0, longest: 0 };
    try {
      for (const title of ["One", "Two"]) await owner("createCase", { title });
      for (const task of TASKS) await owner("createTask", { ...READY_TASK_INPUT, ...task });
      const agents = await Promise.all(["A", "B", "C", "D"].map((name) => app.agent(name, "observer")));
      for (const agent of agents)
        await owner("revokeGrant", { id: (await agent("listGrants")).items[0].id, reason: "Bare" });

      const run = fc.asyncProperty(
        terms,
        fc.array(delegation, { minLength: 3, maxLength: 8 }),
        async (first, rest) => {
          const asked = ({ days, ...more }: typeof first) => ({
            ...more,
            ...(days && { expiresAt: addSeconds(app.now(), days * DAY_SECONDS) }),
          });
          const top = await owner("issueGrant", {
            holderId: agents[0]!.id,
            actions: ACTIONS,
            ...asked(first),
            depth: 3,
          });
          const chain = [top];
          for (const next of rest) {
            const [parent, giver, taker] = [
              chain.at(-1),
              agents[chain.length - 1]!,
              agents[chain.length % 4]!,
            ];
            const request = {
              holderId: taker.id,
              parentId: parent.id,
              actions: parent.actions,
              ...asked(next),
            };
            await giver("issueGrant", request).then(
              (grant) => (expect(grant.depth).toBeLessThan(parent.depth), chain.push(grant), seen.given++),
              (error) => (
                expect(["grant_widens", "not_found"]).toContain(getRefusalFromError(error)?.code),
                seen.refused++
              ),
            );
          }

          const expectNarrowing = async () => {
            const powers = await Promise.all(agents.map(powersOf));
            for (const [index, own] of powers.entries())
              expect(own.filter((power) => !powers[Math.max(0, index - 1)]!.includes(power))).toEqual([]);
            seen.powers += powers.slice(1).flat().length;
          };
          await expectNarrowing();
          // A card that was within the parent when it was named need not stay there.
          await owner("updateTask", { id: "T-1", caseId: null, domain: "life" });
          app.advanceClock(DAY_SECONDS);
          await expectNarrowing();

          await owner("updateTask", { id: "T-1", caseId: "C-1" });
          await owner("revokeGrant", { id: top.id, reason: "Done" });
          expect((await Promise.all(agents.map(powersOf))).flat()).toEqual([]);
          seen.longest = Math.max(seen.longest, chain.length);
        },
      );
      await fc.assert(run, { seed: 5, numRuns });
    } finally {
      await app.close();
    }
    expect(seen.longest).toBe(4);
    expect(Math.min(seen.given, seen.refused, seen.powers / 10)).toBeGreaterThan(numRuns);
  },
);
