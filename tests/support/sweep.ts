import fc from "fast-check";

/** How far a sweep goes: a sample in `npm test`, and all of it in `npm run soak`. */
export function sampleOrSoak<T>({ sample, soak }: { sample: T; soak: T }): T {
  return process.env.SOAK ? soak : sample;
}

/** A seeded choice of `count` items in `npm test`, and every item in `npm run soak`. `SEED` picks others. */
export function sampleOf<T>(items: T[], count: number): T[] {
  const choice = fc.noBias(fc.subarray(items, { minLength: count, maxLength: count }));
  const [sample] = fc.sample(choice, { seed: Number(process.env.SEED ?? 4870), numRuns: 1 });
  return sampleOrSoak({ sample: sample!, soak: items });
}
