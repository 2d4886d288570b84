import { operations } from "@/lib/contracts/operations";
import { importing, intake, vault } from "./knowledge";
import { agenda, keeping, oversight } from "./owner";
import type { Leg } from "./place";
import { access, work } from "./work";

// Calls every operation, for the OpenAPI test, the query plans' test and the benchmark.

const READ_IN_THEIR_LEG = ["listTranscripts", "checkVault"];

/** The reads that need no input. */
export const PLAIN_READS = Object.entries(operations)
  .filter(([, { method, input }]) => method === "GET" && input.safeParse({}).success)
  .map(([name]) => name)
  .filter((name) => !READ_IN_THEIR_LEG.includes(name));

export const EVERYDAY: Leg[] = [work, access, vault, intake, agenda];
/** Each of these has an operation that must read the whole ledger or vault. */
export const SELDOM: Leg[] = [oversight, importing, keeping];

export const tour: Leg = async (place, lap) => {
  for (const leg of [...EVERYDAY, ...SELDOM]) await leg(place, lap);
  for (const name of PLAIN_READS) await place.owner(name);
};
