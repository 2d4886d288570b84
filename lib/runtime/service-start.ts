import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Home, runningServer } from "./home";
import { isFree } from "./listen";

const LOOK_MS = 2000;
/** For a cause that cannot be watched, such as a full disk. */
const RETRY_MS = 60 * 60 * 1000;
const OUTPUT_BYTES = 64_000;

interface Failure {
  pid: number;
  reason: string;
}

/** Where the service manager sends what the process prints. */
export const outputFile = (home: Home) => path.join(home.logs, "service.out");

/** Not among the logs, because the reason is an error's message. */
const failureFile = (home: Home) => path.join(home.folder, "start-failure.json");

/**
 * A service manager starts a failed server again within seconds, for ever, and each try opens the ledger.
 * So a service that cannot start notes why, and stays until another try could go differently.
 */
export async function beginAttempt(home: Home, port: number) {
  unlessUnwritable(() => {
    rmSync(failureFile(home), { force: true });
    // launchd only ever appends.
    if (statSync(outputFile(home)).size > OUTPUT_BYTES) truncateSync(outputFile(home));
  });
  const rivals = async () => `${await isFree(port)} ${runningServer(home)?.pid ?? ""}`;
  // Before the start, so that one who leaves during it is not waited for.
  const rivalsBefore = await rivals();

  return {
    async failed(reason: string): Promise<void> {
      const ledger = stateOf(home.ledger);
      process.stderr.write("Docket could not start. `docket service status` says why.\n");
      const failure: Failure = { pid: process.pid, reason };
      unlessUnwritable(() => writeFileSync(failureFile(home), JSON.stringify(failure), { mode: 0o600 }));
      for (let waited = 0; waited < RETRY_MS; waited += LOOK_MS) {
        await sleep(LOOK_MS);
        if (stateOf(home.ledger) !== ledger || (await rivals()) !== rivalsBefore) return;
      }
    },
  };
}

/** Why that process could not start, if it could not. */
export function startFailure(home: Home, pid: number): string | undefined {
  try {
    const failure = JSON.parse(readFileSync(failureFile(home), "utf8")) as Failure;
    return failure.pid === pid ? failure.reason : undefined;
  } catch {
    return undefined;
  }
}

function stateOf(file: string): string {
  try {
    const { ino, ctimeMs } = statSync(file);
    return `${ino} ${ctimeMs}`;
  } catch {
    return "";
  }
}

function unlessUnwritable(write: () => void): void {
  try {
    write();
  } catch {
    // A home that cannot be written is for the start itself to find.
  }
}
