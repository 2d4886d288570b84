import type { Instant } from "@/lib/domain/agenda/time";
import type { GuardrailJob } from "@/lib/domain/guardrails/source";
import type { HostJobs } from "@/lib/ledger/context";
import { runGuardrailJob } from "./guardrails/run-job";
import type { HomePaths } from "./home";
import { createSerialQueue } from "@/lib/domain/serial-queue";
import { runSetupChecks } from "./backups/doctor";
import { eraseTextInBackups } from "./backups/erase-backups";
import { exportLedgerToPath } from "./backups/export";
import { createBackup } from "./backups/take-backup";
import { runDocketInChildProcess } from "./child-process";

export type OfflineJobs = ReturnType<typeof createOfflineJobs>;

/**
 * Returns the jobs that open the ledger themselves. Each is also a `docket` command, and can run as one in a child
 * process, so that requests are not blocked while a large ledger is read.
 */
export function createOfflineJobs(
  home: HomePaths,
  clock: () => Instant,
  until: AbortSignal,
  inChildProcess: boolean,
) {
  // One job runs at a time. This leaves the machine free for agents, and lets the guardrails see a backup that was due.
  const inTurn = createSerialQueue();
  const run = <T>(job: () => Promise<T>, args: string[], input?: string) =>
    inTurn(
      inChildProcess
        ? () =>
            runDocketInChildProcess(["--home", home.folder, "--json", ...args], until, input) as Promise<T>
        : job,
    );

  return {
    runGuardrails: (job: GuardrailJob) => run(() => runGuardrailJob(home, { job, clock }), ["guard", job]),
    backUp: async () => (await run(() => createBackup(home, clock), ["backup"])).path,
    doctor: () => run(() => runSetupChecks(home, { port: 0, now: clock() }), ["doctor"]),
    export(file, { form, replace }) {
      const as = form === "markdown" || form === "csv" ? form : "jsonl";
      const args = [
        "export",
        file,
        form === "full" ? "--jsonl" : `--${form}`,
        ...(replace ? ["--replace"] : []),
      ];
      return run(() => exportLedgerToPath(home, file, { as, redacted: form === "redacted", replace }), args);
    },
    eraseInBackups(text, { preview }) {
      // The text goes on stdin, because every user of the machine can read a command's arguments.
      const args = ["erase-in-backups", ...(preview ? ["--preview"] : [])];
      return run(() => eraseTextInBackups(home, { text, preview, now: clock() }), args, text);
    },
  } satisfies Record<string, unknown> & Pick<HostJobs, "export" | "eraseInBackups">;
}
