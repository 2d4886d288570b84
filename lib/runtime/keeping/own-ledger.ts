import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { howToRestore, inspectLedger, openToRead } from "@/db/open";
import type { Db } from "@/db/rows";
import { fail, refuse, type Refused } from "@/lib/domain/decision";
import { sqliteCode } from "@/lib/ledger/faults";
import type { Home } from "../home";
import { shippedMigrations } from "../open-home";
import { ledgerFiles } from "./backup-state";

/** The home's ledger, for a command that needs no server. It is only read, and closed afterwards. */
export async function withLedger<T>(home: Home, read: (db: Db) => T | Promise<T>): Promise<T> {
  if (![home.ledger, home.id].some(existsSync))
    fail(refuse("not_found", `There is no ledger in ${home.folder}.`, "Check --home, or start Docket once."));
  const migrations = shippedMigrations();
  const version = inspectLedger(ledgerFiles(home), migrations);
  const db = version === migrations.length ? openToRead(home.ledger, migrations) : undefined;
  if (!db)
    fail(
      refuse(
        "ledger_unavailable",
        `The ledger ${home.ledger} is of an older Docket.`,
        "Start Docket once, which upgrades it.",
      ),
    );
  try {
    return await read(db);
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|NOTADB)/.test(sqliteCode(error))) throw error;
    return fail(refuseDamaged(home, (error as Error).message));
  } finally {
    db.$client.close();
  }
}

export function refuseDamaged(home: Home, how: string): Refused {
  return refuse(
    "ledger_unavailable",
    `The ledger ${home.ledger} is damaged: ${how}.`,
    howToRestore(ledgerFiles(home)),
    { facts: { damaged: true } },
  );
}

/** A private folder that is gone afterwards. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(path.join(tmpdir(), "docket-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
