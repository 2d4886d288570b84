import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { listBackupFiles, findSqliteCorruption, isEncryptedBackup } from "@/db/backup";
import { withDrizzle } from "@/db/open";
import { type Db, inTransaction } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { BackupErasureResult } from "@/lib/domain/history/erasure";
import { distinct } from "@/lib/domain/values";
import type { LedgerHost } from "@/lib/ledger/context";
import { eraseTextInRows, findTextToErase } from "@/lib/ledger/history/erase-rows";
import { createReadContext, createWriteContext } from "@/lib/ledger/ledger";
import { eraseTextInSideFiles } from "../erase-files";
import { listFilesRecursively } from "../files";
import type { HomePaths } from "../home";
import { decryptFile } from "./age";
import { getBackupEncryptionState, readBackupKeyFile } from "./backup-key";
import { withBackupLock } from "./backup-lock";
import { readBackupState } from "./backup-state";
import { encryptBackup, encryptRemainingPlainBackups } from "./encrypt-backups";
import { readHomeSettings } from "./read-only-ledger";
import { backupSideFilePaths } from "./side-files";
import { encryptedSideFileStore, plainSideFileStore } from "./side-store";

interface ErasureRequest {
  text: string;
  preview: boolean;
  now: Instant;
}

/** Erases a text from every backup. A backup that cannot be changed is reported, and the others are still erased. */
export async function eraseTextInBackups(
  home: HomePaths,
  erasure: ErasureRequest,
): Promise<BackupErasureResult> {
  const { backupFolder } = await readHomeSettings(home);
  return withBackupLock(home, async () => {
    const { folder: last, earlierFolders = [] } = readBackupState(home);
    const folders = distinct([
      home.backups,
      backupFolder ?? home.backups,
      last ?? home.backups,
      ...earlierFolders,
    ]);
    const setAside = listFilesRecursively(home.setAside).filter((file) => file.endsWith(".db"));
    const key = readBackupKeyFile(home.backupKey);
    const found: BackupErasureResult = { backups: 0, files: 0, remaining: [] };
    const attempt = (what: string, work: () => Promise<unknown>) =>
      work().catch((error: unknown) => found.remaining.push(`Perhaps ${what}: ${(error as Error).message}`));

    for (const folder of [...folders, ...setAside.map((file) => path.dirname(file))])
      await attempt(`the files in ${folder}`, async () => {
        if (folder !== home.backups && !existsSync(folder)) throw new Error("that folder is not there");
        // Encrypt plain backups first, because editing one would briefly put more unencrypted files in the backup
        // folder.
        if (
          key &&
          !erasure.preview &&
          folder === backupFolder &&
          getBackupEncryptionState(home, folder) === "on"
        )
          await encryptRemainingPlainBackups(home, folder, key);
        for (const store of [
          plainSideFileStore(backupSideFilePaths(folder)),
          ...(key ? [encryptedSideFileStore(folder, key)] : []),
        ])
          found.files += await eraseTextInSideFiles(home, store, erasure.text, erasure.preview);
      });

    for (const file of [...folders.flatMap(listBackupFiles).map((backup) => backup.path), ...setAside])
      await attempt(`the backup ${file}`, async () => {
        const { records, keptIn } = isEncryptedBackup(file)
          ? await eraseInEncrypted(home, file, key, erasure)
          : eraseInFile(file, erasure, { hasFreePages: setAside.includes(file) });
        if (records > 0) found.backups++;
        if (keptIn.length > 0) found.remaining.push("A name, path or setting in the backups");
      });
    return { ...found, remaining: distinct(found.remaining) };
  });
}

async function eraseInEncrypted(
  home: HomePaths,
  file: string,
  key: string | undefined,
  erasure: ErasureRequest,
) {
  if (!key) throw new Error("its key is not in the home folder");
  const plain = path.join(home.backupWork, path.parse(file).name);
  try {
    const problem = await decryptFile(file, plain, key);
    if (problem) throw new Error(`it ${problem}`);
    const found = eraseInFile(plain, erasure, { hasFreePages: false });
    if (found.records > 0 && !erasure.preview) await encryptBackup(home, plain, path.dirname(file), key);
    return found;
  } finally {
    rmSync(plain, { force: true });
  }
}

/** Erases a text from one backup database, and records an erasure event in it, so that its history still verifies. */
function eraseInFile(
  file: string,
  { text, preview, now }: ErasureRequest,
  { hasFreePages }: { hasFreePages: boolean },
) {
  const changes = (records: number) => !preview && (records > 0 || hasFreePages);
  const found = withDatabaseFile(file, { readonly: true }, (db) => {
    const findings = findTextToErase(db, text);
    // Do not write to a damaged file, which could destroy data that is still recoverable.
    if (changes(findings.records) && findSqliteCorruption(db.$client)) throw new Error("it is damaged");
    return findings;
  });
  if (changes(found.records))
    withDatabaseFile(file, { readonly: false }, (db) => {
      const host = { vaultFor: () => undefined } as Partial<LedgerHost> as LedgerHost;
      const tx = createWriteContext(createReadContext({ db, host }, SYSTEM_ACTOR, now), { events: [] });
      // Zero freed pages at once. If the process were killed before the vacuum, a later search would not find the text
      // in them.
      db.$client.pragma("secure_delete = ON");
      if (found.records > 0)
        inTransaction(db, () => eraseTextInRows(tx, found, { reason: undefined, files: 0 }));
      db.$client.exec("vacuum");
    });
  return found;
}

function withDatabaseFile<T>(file: string, { readonly }: { readonly: boolean }, work: (db: Db) => T): T {
  const sqlite = new Sqlite(file, { readonly, fileMustExist: true });
  try {
    return work(withDrizzle(sqlite));
  } finally {
    sqlite.close();
  }
}
