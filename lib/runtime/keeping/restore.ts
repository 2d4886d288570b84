import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { syncToDisk } from "@/db/backup";
import { tryLock } from "@/db/lock";
import { openToRead, withDrizzle } from "@/db/open";
import type { Db } from "@/db/rows";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { fail, refuse } from "@/lib/domain/decision";
import type { Marks } from "@/lib/domain/keeping/state";
import type { Host } from "@/lib/ledger/context";
import { reading, writing } from "@/lib/ledger/ledger";
import { highest, highestFence, lastEventOf, latestMarks, raiseMarks } from "@/lib/ledger/keeping/marks";
import { liveClaims } from "@/lib/ledger/leases/claims";
import { revokeClaims } from "@/lib/ledger/leases/release";
import { type Home, homeAt } from "../home";
import { shippedMigrations } from "../open-home";
import { finishRestore } from "./finish-restore";
import { readMarks, writeMarks } from "./marks-file";
import { stage, type Staged } from "./stage";

export interface Restored {
  kind: Staged["kind"];
  events: number;
  endedClaims: number;
  /** The folder that now holds the ledger that was there. */
  setAside: string | null;
  problems: string[];
}

/** All is built and checked beside the present ledger. One rename then decides, so a kill leaves the old or the new. */
export async function restore(
  home: Home,
  file: string,
  { force = false, now }: { force?: boolean; now: Instant },
): Promise<Restored> {
  mkdirSync(home.folder, { recursive: true, mode: 0o700 });
  const unlock =
    tryLock(home.lock) ??
    fail(
      refuse(
        "busy",
        `Docket is running with the home ${home.folder}.`,
        "Stop it first. If it is a service, `docket service uninstall` stops it.",
      ),
    );
  const staging = homeAt(home.restoring);
  try {
    finishRestore(home);
    rmSync(staging.folder, { recursive: true, force: true });
    const { kind, events, problems } = await stage(file, staging);
    if (problems[0] && !force)
      fail(
        refuse(
          "invalid_input",
          `${file} does not verify. ${problems[0]}`,
          "Try an older one, or add --force to restore it as it is. Nothing has been changed.",
        ),
      );
    const endedClaims = prepareForUse(staging, highest(readMarks(home).marks, marksOfPresent(home)), now);
    syncToDisk(staging.ledger);
    syncToDisk(staging.folder);
    renameSync(staging.folder, home.restored);
    syncToDisk(home.folder);
    return { kind, events, endedClaims, problems, setAside: finishRestore(home) };
  } finally {
    rmSync(staging.folder, { recursive: true, force: true });
    unlock();
  }
}

/** Without the file of marks, a ledger that can still be read is the next best witness. */
function marksOfPresent(home: Home): Partial<Marks> {
  if (existsSync(home.marks)) return {};
  let db: Db | undefined;
  try {
    db = openToRead(home.ledger, shippedMigrations());
    return db ? { ...latestMarks(db), fence: highestFence(db) } : {};
  } catch {
    return {};
  } finally {
    db?.$client.close();
  }
}

function prepareForUse(staging: Home, marks: Marks, now: Instant): number {
  const db = withDrizzle(new Sqlite(staging.ledger));
  try {
    return db.$client.transaction(() => {
      raiseMarks(db, marks);
      const live = liveClaims(db).length;
      const host = { vaultFor: () => undefined } as Partial<Host> as Host;
      revokeClaims(
        writing(reading({ db, host }, SYSTEM, now), { events: [] }),
        () => true,
        "The ledger was restored",
      );
      writeMarks(staging, {
        marks: highest(marks, { ...latestMarks(db), fence: highestFence(db) }),
        event: lastEventOf(db),
      });
      return live;
    })();
  } finally {
    db.$client.close();
  }
}
