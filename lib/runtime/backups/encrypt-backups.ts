import { rmSync } from "node:fs";
import path from "node:path";
import { listBackupFiles, ENCRYPTED_EXTENSION, isEncryptedBackup } from "@/db/backup";
import type { HomePaths } from "../home";
import { encryptFile } from "./age";
import { recordBackupDigest } from "./backup-state";
import { backupSideFileStore, copyMissingBetweenStores } from "./side-store";

/** Writes an encrypted copy of a plain backup into the folder, and returns its path. */
export async function encryptBackup(
  home: HomePaths,
  plain: string,
  folder: string,
  key: string,
): Promise<string> {
  const file = path.join(folder, path.basename(plain) + ENCRYPTED_EXTENSION);
  await encryptFile(plain, file, key);
  recordBackupDigest(home, file);
  return file;
}

/**
 * Encrypts the backups and side files written before there was a key. Each plain file is deleted only after it is
 * encrypted.
 */
export async function encryptRemainingPlainBackups(
  home: HomePaths,
  folder: string,
  key: string,
): Promise<void> {
  const plainFiles = backupSideFileStore(folder);
  await copyMissingBetweenStores(plainFiles, backupSideFileStore(folder, key));
  for (const name of plainFiles.names()) plainFiles.remove(name);

  for (const older of listBackupFiles(folder).filter((backup) => !isEncryptedBackup(backup.path))) {
    await encryptBackup(home, older.path, folder, key);
    rmSync(older.path);
  }
}
