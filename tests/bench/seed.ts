import { readFileSync } from "node:fs";
import type { Instant } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { resolveHomePaths } from "@/lib/runtime/home";

/** A home to be filled through the real operations, with a caller for each participant. */
export async function openToFill(folder: string, clock?: () => Instant) {
  const home = resolveHomePaths(folder);
  const runtime = createRuntime({ home, origin: () => "http://localhost:4870", clock });
  const as =
    (credential: any) =>
    async (name: any, input: object = {}): Promise<any> =>
      unwrapOrThrow(await runtime.execute({ name, credential, readInput: () => input }));
  const docket = as("system");
  await docket("updateSettings", { writesPerMinute: 1e9 });
  const agent = async (role: string) =>
    as({ kind: "bearer", secret: (await docket("addAgent", { name: role, role })).token });
  const [worker, reviewer] = [await agent("worker"), await agent("reviewer")];
  const owner = as({ kind: "bearer", secret: readFileSync(home.ownerKey, "utf8") });
  // Only while filling it. What is measured runs in a new process, fully synced.
  runtime.ledger.db.$client.pragma("synchronous = OFF");
  return { runtime, docket, owner, worker, reviewer };
}
