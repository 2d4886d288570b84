import type { Output } from "@/lib/contracts/operations";
import type { Instant } from "@/lib/domain/agenda/time";
import type { GuardJob } from "@/lib/domain/guardrails/source";
import { EXPORT_FORMS } from "@/lib/domain/keeping/state";
import { guardOffline } from "./guard/guard-offline";
import type { Home } from "./home";
import { oneAtATime } from "./in-turn";
import { doctor } from "./keeping/doctor";
import { exportLedger } from "./keeping/export";
import { takeBackup } from "./keeping/take-backup";
import { inOwnProcess } from "./own-process";

type ExportForm = (typeof EXPORT_FORMS)[number];

/** The jobs that read the ledger for themselves. Each is also a command. */
export interface Offline {
  guard(job: GuardJob): Promise<unknown>;
  backUp(): Promise<string>;
  doctor(): Promise<Output<"runDoctor">>;
  export(file: string, form: ExportForm): Promise<Output<"exportLedger">>;
}

export function inThisProcess(home: Home, clock: () => Instant): Offline {
  return inTurn({
    guard: (job) => guardOffline(home, { job, clock }),
    backUp: async () => (await takeBackup(home, clock)).path,
    doctor: () => doctor(home, { port: 0, now: clock() }),
    export: async (file, form) =>
      exportLedger(home, file, {
        as: form === "markdown" || form === "csv" ? form : "jsonl",
        redacted: form === "redacted",
      }),
  });
}

/** So that agents' requests do not wait while a large ledger is read. */
export function inOwnProcesses(home: Home, until: AbortSignal): Offline {
  const docket = <T>(...args: string[]) =>
    inOwnProcess(["--home", home.folder, "--json", ...args], until) as Promise<T>;
  return inTurn({
    guard: (job) => docket("guard", job),
    backUp: async () => (await docket<{ path: string }>("backup")).path,
    doctor: () => docket("doctor"),
    export: (file, form) => docket("export", file, ...(form === "full" ? ["--jsonl"] : [`--${form}`])),
  });
}

/** One at a time: the machine has agents' work to do, and the guardrails should see the backup that was due. */
function inTurn(jobs: Offline): Offline {
  const queue = oneAtATime();
  return {
    guard: (job) => queue(() => jobs.guard(job)),
    backUp: () => queue(() => jobs.backUp()),
    doctor: () => queue(() => jobs.doctor()),
    export: (file, form) => queue(() => jobs.export(file, form)),
  };
}
