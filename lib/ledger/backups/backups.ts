import type { OperationOutput } from "@/lib/contracts/operations";
import { unwrapOrThrow } from "@/lib/domain/decision";
import type { CommandHandler, QueryHandler } from "../context";
import { paginateArray } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { changeSettings, requireAbsolutePath } from "../settings/settings";

export const listBackups: QueryHandler<"listBackups"> = ({ host, settings }, paging) => {
  const backups = host.jobs.backups(settings);
  return { ...backups, ...paginateArray(backups.items, paging) };
};

export const takeBackup: CommandHandler<"takeBackup", string> = {
  inspect: ({ host }) => host.jobs.backUp(),
  run: (_tx, _input, path) => ({ path }),
};

export const saveBackupKey: CommandHandler<"saveBackupKey", string> = {
  inspect: ({ host }) => host.backupKey.generate(),
  run(tx, { path, backupFolder }, fresh) {
    const file = requireAbsolutePath(tx.host, "path", path);
    requirePasskey(tx);
    const settings = backupFolder
      ? changeSettings(tx, { backupFolder: unwrapOrThrow(tx.host.checkFolder("backupFolder", backupFolder)) })
      : tx.settings;
    // Save the copy last, so that a failure to save it rolls back the change of folder.
    tx.host.backupKey.saveCopy(settings, file, fresh);
    return { path: file };
  },
};

/** Runs the setup checks. This is a query, so that it also works when the ledger refuses writes. */
export const runDoctor: QueryHandler<"runDoctor"> = ({ host }) => host.jobs.doctor();

export const exportLedger: CommandHandler<"exportLedger", OperationOutput<"exportLedger">> = {
  inspect: ({ host }, { path, ...how }) => host.jobs.export(requireAbsolutePath(host, "path", path), how),
  run: (_tx, _input, written) => written,
};
