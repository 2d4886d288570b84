import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { tryLockFile } from "@/db/lock";
import { type Migration, readMigrations } from "@/db/migrate";
import { createLedger, openLedger } from "@/db/open";
import type { Db } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { LedgerHost, WriteContext } from "@/lib/ledger/context";
import { createReadContext, createWriteContext } from "@/lib/ledger/ledger";
import { seedNewLedger } from "@/lib/ledger/set-up";
import { getLedgerFiles } from "./backups/backup-state";
import { finishPendingRestore } from "./backups/finish-restore";
import { writePrivateFile } from "./files";
import { type HomePaths, createHomeFolder, findRunningServer } from "./home";
import { PACKAGE_ROOT } from "./root";

export function readShippedMigrations(): Migration[] {
  return readMigrations(path.join(PACKAGE_ROOT, "db", "migrations"));
}

/** Returns a context for changing a ledger that no server has open. It has no vault, and none of the host's services. */
export function createOfflineContext(db: Db, now: Instant): WriteContext {
  const host = { vaultFor: () => undefined } as Partial<LedgerHost> as LedgerHost;
  return createWriteContext(createReadContext({ db, host }, SYSTEM_ACTOR, now), { events: [] });
}

/** Locks the home folder for this process and opens its ledger. Creates the ledger if the folder has never had one. */
export function lockHomeAndOpenLedger(home: HomePaths, now: Instant) {
  createHomeFolder(home);
  chmodSync(home.folder, 0o700);
  const unlock = tryLockFile(home.lock);
  if (!unlock) {
    const url = findRunningServer(home)?.url;
    throw new Error(
      `Docket is already ${url ? `running at ${url}` : "starting"} with the home ${home.folder}. \`docket login\` gives a sign-in link.`,
    );
  }
  try {
    finishPendingRestore(home);
    const migrations = readShippedMigrations();
    if (![home.id, home.ledger, `${home.ledger}-wal`, home.backups].some(existsSync)) {
      const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
      createLedger(home.ledger, migrations, (db) => seedNewLedger(createOfflineContext(db, now), timeZone));
    }
    const db = openLedger(getLedgerFiles(home), migrations, now);
    if (!existsSync(home.id)) writePrivateFile(home.id, randomBytes(6).toString("hex"));
    return { db, id: readFileSync(home.id, "utf8").trim(), unlock };
  } catch (error) {
    unlock();
    throw error;
  }
}
