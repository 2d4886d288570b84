import { rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryOrUndefined } from "@/lib/domain/try";
import { fileChangeStamp } from "@/vault-adapter/disk";
import { readJsonFileIfValid } from "./files";
import { type HomePaths, findRunningServer } from "./home";
import { isPortFree } from "./listen";

const POLL_INTERVAL_MS = 2000;
/** Retry after this long regardless, in case the cause is one that cannot be watched, such as a full disk. */
const RETRY_MS = 60 * 60 * 1000;
const MAX_OUTPUT_BYTES = 64_000;

interface StartFailure {
  pid: number;
  reason: string;
}

/** Returns the file to which the service manager sends the process's output. */
export const serviceOutputFile = (home: HomePaths) => path.join(home.logs, "service.out");

/**
 * Returns the file that holds the reason for a failed start. It is not in the logs folder, which must hold no error
 * messages.
 */
const startFailureFile = (home: HomePaths) => path.join(home.folder, "start-failure.json");

/**
 * Prepares to start as a service. A service manager restarts a failed server every few seconds, and each try opens the
 * ledger. So the returned `failed` records the reason, then waits until the ledger file, the port or the running
 * server changes, or an hour passes.
 */
export async function beginServiceStart(home: HomePaths, port: number) {
  // If the home folder is not writable, the start itself will report that.
  tryOrUndefined(() => {
    rmSync(startFailureFile(home), { force: true });
    // launchd only appends to the output file, so truncate it when it gets large.
    if (statSync(serviceOutputFile(home)).size > MAX_OUTPUT_BYTES) truncateSync(serviceOutputFile(home));
  });
  const ledgerStamp = () => tryOrUndefined(() => fileChangeStamp(statSync(home.ledger)));
  const rivals = async () => `${await isPortFree(port)} ${findRunningServer(home)?.pid ?? ""}`;
  // Record who holds the port and the home folder before starting, so that one who exits during the start is noticed.
  const rivalsBefore = await rivals();

  return {
    async failed(reason: string): Promise<void> {
      const ledger = ledgerStamp();
      process.stderr.write("Docket could not start. `docket service status` says why.\n");
      const failure: StartFailure = { pid: process.pid, reason };
      tryOrUndefined(() => writeFileSync(startFailureFile(home), JSON.stringify(failure), { mode: 0o600 }));
      for (let waited = 0; waited < RETRY_MS; waited += POLL_INTERVAL_MS) {
        await sleep(POLL_INTERVAL_MS);
        if (ledgerStamp() !== ledger || (await rivals()) !== rivalsBefore) return;
      }
    },
  };
}

export function readServiceStartFailure(home: HomePaths, pid: number): string | undefined {
  const failure = readJsonFileIfValid<StartFailure>(startFailureFile(home));
  return failure?.pid === pid ? failure.reason : undefined;
}
