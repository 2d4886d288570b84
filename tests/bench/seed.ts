import { readFileSync } from "node:fs";
import type { Instant } from "@/lib/domain/agenda/time";
import { must } from "@/lib/domain/decision";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { homeAt } from "@/lib/runtime/home";
import { READY, REPORT } from "../support/work";

/** A home to be filled through the real operations, with a caller for each participant. */
export async function openToFill(folder: string, clock?: () => Instant) {
  const home = homeAt(folder);
  const runtime = createRuntime({ home, origin: () => "http://localhost:4870", clock });
  const as =
    (credential: any) =>
    async (name: any, input: object = {}): Promise<any> =>
      must(await runtime.execute({ name, credential, readInput: () => input }));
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

/** A fifth of the tasks ready, fifty in review, the rest worked and accepted. */
export async function seedLedger(folder: string, tasks: number): Promise<{ events: number }> {
  const { runtime, docket, worker, reviewer } = await openToFill(folder);

  let caseId;
  for (let n = 0; n < tasks; n++) {
    if (n % 20 === 0)
      caseId = (await docket("createCase", { title: `Case ${n / 20}`, domain: n % 60 ? "work" : "life" })).id;
    const task = await docket("createTask", {
      ...READY,
      title: `Count drawer ${n}`,
      caseId,
      priority: `P${n % 4}`,
    });
    if (n % 5 === 0) continue;
    const { id } = await worker("claimTask", { id: task.id });
    for (let step = 1; step <= 5; step++) await worker("heartbeat", { id, progress: `Step ${step}` });
    const submission = await worker("submit", { id, ...REPORT });
    if (n < tasks - 62)
      await reviewer("reviewSubmission", {
        id: submission.id,
        decision: "approve",
        evidenceIds: [submission.evidence[0].id],
      });
  }
  const { total } = await docket("listEvents", { limit: 1 });
  await runtime.close();
  return { events: total };
}
