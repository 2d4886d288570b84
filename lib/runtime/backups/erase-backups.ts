import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { listBackupFiles, findSqliteCorruption, isEncryptedBackup } from "@/db/backup";
import { inTransaction } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import type { BackupErasureResult } from "@/lib/domain/history/erasure";
import { distinct } from "@/lib/domain/values";
import { eraseTextInRows, findTextToErase } from "@/lib/ledger/history/erase-rows";
import { eraseTextInSideFiles } from "../erase-files";
import { listFilesRecursively } from "../files";
import type { HomePaths } from "../home";
import { createOfflineContext } from "../open-home";
import { decryptFile } from "./age";
import { getBackupEncryptionState, readBackupKeyFile } from "./backup-key";
import { withBackupLock } from "./backup-lock";
import { readBackupState } from "./backup-state";
import { encryptBackup, encryptRemainingPlainBackups } from "./encrypt-backups";
import { readHomeSettings, withDatabaseFile } from "./read-only-ledger";
import { backupSideFileStore } from "./side-store";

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
    const folders = distinct(
      [home.backups, backupFolder, last, ...earlierFolders].flatMap((folder) => folder ?? []),
    );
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
        const isEncrypted = folder === backupFolder && getBackupEncryptionState(home, folder) === "on";
        if (key && isEncrypted && !erasure.preview) await encryptRemainingPlainBackups(home, folder, key);
        for (const storeKey of new Set([undefined, key]))
          found.files += await eraseTextInSideFiles(
            home,
            backupSideFileStore(folder, storeKey),
            erasure.text,
            erasure.preview,
          );
      });

    for (const file of [...folders.flatMap(listBackupFiles).map((backup) => backup.path), ...setAside])
      await attempt(`the backup ${file}`, async () => {
        const { records, keptIn } = isEncryptedBackup(file)
          ? await eraseInEncrypted(home, file, key, erasure)
          : await eraseInFile(file, erasure, setAside.includes(file));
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
    const found = await eraseInFile(plain, erasure);
    if (found.records > 0 && !erasure.preview) await encryptBackup(home, plain, path.dirname(file), key);
    return found;
  } finally {
    rmSync(plain, { force: true });
  }
}

/** Erases a text from one backup database, and records an erasure event in it, so that its history still verifies. */
async function eraseInFile(file: string, { text, preview, now }: ErasureRequest, hasFreePages = false) {
  const changes = (records: number) => !preview && (records > 0 || hasFreePages);
  const found = await withDatabaseFile(file, { readonly: true }, (db) => {
    const findings = findTextToErase(db, text);
    // Do not write to a damaged file, which could destroy data that is still recoverable.
    if (changes(findings.records) && findSqliteCorruption(db.$client)) throw new Error("it is damaged");
    return findings;
  });
  if (changes(found.records))
    await withDatabaseFile(file, {}, (db) => {
      const tx = createOfflineContext(db, now);
      // Zero freed pages at once. If the process were killed before the vacuum, a later search would not find the text
      // in them.
      db.$client.pragma("secure_delete = ON");
      if (found.records > 0)
        inTransaction(db, () => eraseTextInRows(tx, found, { reason: undefined, files: 0 }));
      db.$client.exec("vacuum");
    });
  return found;
}
