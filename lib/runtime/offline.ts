import type { Instant } from "@/lib/domain/agenda/time";
import type { GuardrailJob } from "@/lib/domain/guardrails/source";
import type { HostJobs } from "@/lib/ledger/context";
import { runGuardrailJob } from "./guardrails/run-job";
import type { HomePaths } from "./home";
import { createSerialQueue } from "./serial-queue";
import { runSetupChecks } from "./backups/doctor";
import { eraseTextInBackups } from "./backups/erase-backups";
import { exportLedgerToPath } from "./backups/export";
import { createBackup } from "./backups/take-backup";
import { runDocketInChildProcess } from "./child-process";

/** The jobs that open the ledger themselves and so need no server. Each is also a CLI command. */
export interface OfflineJobs extends Pick<HostJobs, "backUp" | "doctor" | "export" | "eraseInBackups"> {
  runGuardrails(job: GuardrailJob): Promise<unknown>;
}

export function createInProcessJobs(home: HomePaths, clock: () => Instant): OfflineJobs {
  return serialiseJobs({
    runGuardrails: (job) => runGuardrailJob(home, { job, clock }),
    backUp: async () => (await createBackup(home, clock)).path,
    doctor: () => runSetupChecks(home, { port: 0, now: clock() }),
    export: async (file, { form, replace }) =>
      exportLedgerToPath(home, file, {
        as: form === "markdown" || form === "csv" ? form : "jsonl",
        redacted: form === "redacted",
        replace,
      }),
    eraseInBackups: (text, { preview }) => eraseTextInBackups(home, { text, preview, now: clock() }),
  });
}

/** Runs each job in a child process, so that requests are not blocked while a large ledger is read. */
export function createChildProcessJobs(home: HomePaths, until: AbortSignal): OfflineJobs {
  const docket = <T>(args: string[], input?: string) =>
    runDocketInChildProcess(["--home", home.folder, "--json", ...args], until, input) as Promise<T>;
  return serialiseJobs({
    runGuardrails: (job) => docket(["guard", job]),
    backUp: async () => (await docket<{ path: string }>(["backup"])).path,
    doctor: () => docket(["doctor"]),
    export: (file, { form, replace }) =>
      docket(["export", file, form === "full" ? "--jsonl" : `--${form}`, ...(replace ? ["--replace"] : [])]),
    // Pass the text on stdin, because every user of the machine can read a command's arguments.
    eraseInBackups: (text, { preview }) =>
      docket(["erase-in-backups", ...(preview ? ["--preview"] : [])], text),
  });
}

/**
 * Makes the jobs run one at a time. This leaves the machine free for agents, and lets the guardrails see a backup that
 * was due.
 */
function serialiseJobs(jobs: OfflineJobs): OfflineJobs {
  const queue = createSerialQueue();
  return {
    runGuardrails: (job) => queue(() => jobs.runGuardrails(job)),
    backUp: () => queue(() => jobs.backUp()),
    doctor: () => queue(() => jobs.doctor()),
    export: (file, how) => queue(() => jobs.export(file, how)),
    eraseInBackups: (text, how) => queue(() => jobs.eraseInBackups(text, how)),
  };
}
