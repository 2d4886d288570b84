import { existsSync, readFileSync, statSync } from "node:fs";
import { generateX25519Identity } from "age-encryption";
import { listBackupFiles, isEncryptedBackup } from "@/db/backup";
import type { BackupEncryptionState } from "@/lib/domain/backups/state";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { agentReadableFolders, type Settings } from "@/lib/domain/settings";
import { describeFileError } from "@/vault-adapter/disk";
import { isPathInside } from "@/vault-adapter/paths";
import { writePrivateFile } from "../files";
import type { HomePaths } from "../home";
import { getBackupFolder } from "./backup-state";

// The backup key is stored in the home folder only after a copy has been saved elsewhere. Its presence therefore means
// that the owner has agreed to encryption.

const MAX_KEY_FILE_BYTES = 100_000;

export const generateBackupKey = generateX25519Identity;

export function readBackupKeyFile(file: string): string | undefined {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile() || found.size > MAX_KEY_FILE_BYTES) return undefined;
  return /AGE-SECRET-KEY-1[0-9A-Z]{58}/.exec(readFileSync(file, "utf8"))?.[0];
}

/** Returns the backup key from the named file or, if no file is named, from the home folder. */
export function chooseBackupKey(home: HomePaths, named: string | undefined): string | undefined {
  if (named === undefined) return readBackupKeyFile(home.backupKey);
  return (
    readBackupKeyFile(named) ??
    throwRefusal(refuseField("key", `There is no backup key in ${named}.`, "Give the copy that you saved."))
  );
}

export function getBackupEncryptionState(home: HomePaths, folder: string): BackupEncryptionState {
  if (isPathInside(home.folder, folder)) return "not_needed";
  if (readBackupKeyFile(home.backupKey)) return "on";
  return listBackupFiles(folder).some(({ path }) => isEncryptedBackup(path)) ? "key_missing" : "unconfirmed";
}

/** Saves a copy of the backup key to `file`. If the home folder has no key yet, `fresh` becomes its key. */
export function saveBackupKeyCopy(home: HomePaths, settings: Settings, file: string, fresh: string): void {
  const key = readBackupKeyFile(home.backupKey) ?? fresh;
  const forbid = (folder: string, why: string) => {
    if (isPathInside(folder, file))
      throwRefusal(
        refuseField("path", `The key would be inside ${folder}, ${why}.`, "Choose another place."),
      );
  };
  forbid(home.folder, "and would be lost with it");
  forbid(getBackupFolder(home, settings), "beside the backups that it opens");
  for (const folder of agentReadableFolders(settings)) forbid(folder, "which agents or intake can read");
  // Never overwrite the file, which could be the only copy of an earlier key.
  if (existsSync(file) && readBackupKeyFile(file) !== key)
    throwRefusal(refuseField("path", `${file} is there already.`, "Choose another name."));
  try {
    if (!existsSync(file)) writeKey(file, key);
  } catch (error) {
    throwRefusal(
      refuseField(
        "path",
        `${file} could not be written: ${describeFileError(error)}.`,
        "Choose another place.",
      ),
    );
  }
  storeBackupKeyIfAbsent(home, key);
}

/** Stores the backup key in the home folder. An existing key is never replaced, because its backups need it. */
export function storeBackupKeyIfAbsent(home: HomePaths, key: string): void {
  if (!readBackupKeyFile(home.backupKey)) writeKey(home.backupKey, key);
}

function writeKey(file: string, key: string): void {
  const lines = [
    "# This key opens Docket's encrypted backups. Keep it safe, and apart from them.",
    "# To restore one: docket restore BACKUP --key THIS_FILE",
    key,
  ];
  writePrivateFile(file, `${lines.join("\n")}\n`);
}
