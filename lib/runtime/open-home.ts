import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { tryLock } from "@/db/lock";
import { type Migration, readMigrations } from "@/db/migrate";
import { createLedger, openLedger } from "@/db/open";
import type { Db } from "@/db/rows";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM } from "@/lib/domain/authority/actor";
import type { Host } from "@/lib/ledger/context";
import { reading, writing } from "@/lib/ledger/ledger";
import { setUpLedger } from "@/lib/ledger/set-up";
import { writePrivate } from "./files";
import { type Home, runningServer } from "./home";
import { ledgerFiles } from "./keeping/backup-state";
import { finishRestore } from "./keeping/finish-restore";
import { ROOT } from "./root";

export function shippedMigrations(): Migration[] {
  return readMigrations(path.join(ROOT, "db", "migrations"));
}

/** Takes the home for this process, and makes its ledger if it has never had one. */
export function openHome(home: Home, host: Host, now: Instant): { db: Db; id: string; unlock: () => void } {
  mkdirSync(home.folder, { recursive: true, mode: 0o700 });
  chmodSync(home.folder, 0o700);
  const unlock = tryLock(home.lock);
  if (!unlock) {
    const url = runningServer(home)?.url;
    throw new Error(
      `Docket is already ${url ? `running at ${url}` : "starting"} with the home ${home.folder}. \`docket login\` gives a sign-in link.`,
    );
  }
  try {
    finishRestore(home);
    const migrations = shippedMigrations();
    if (![home.id, home.ledger, `${home.ledger}-wal`, home.backups].some(existsSync)) {
      createLedger(home.ledger, migrations, (db) => {
        setUpLedger(
          writing(reading({ db, host }, SYSTEM, now), { events: [] }),
          new Intl.DateTimeFormat().resolvedOptions().timeZone,
        );
      });
    }
    const db = openLedger(ledgerFiles(home), migrations, now);
    if (!existsSync(home.id)) writePrivate(home.id, randomBytes(6).toString("hex"));
    return { db, id: readFileSync(home.id, "utf8").trim(), unlock };
  } catch (error) {
    unlock();
    throw error;
  }
}
