import type { Output } from "@/lib/contracts/operations";
import type { Command, Query } from "../context";
import { pageOfAll } from "../paging";
import { fullPathOf } from "../settings/settings";

export const listBackups: Query<"listBackups"> = ({ host, settings }, paging) => {
  const backups = host.jobs.backups(settings);
  return { ...backups, ...pageOfAll(backups.items, paging) };
};

export const takeBackup: Command<"takeBackup", string> = {
  inspect: ({ host }) => host.jobs.backUp(),
  run: (_tx, _input, path) => ({ path }),
};

/** It writes nothing in the ledger, and so can report on one that takes no writes. */
export const runDoctor: Query<"runDoctor"> = ({ host }) => host.jobs.doctor();

export const exportLedger: Command<"exportLedger", Output<"exportLedger">> = {
  inspect: ({ host }, { path, form }) => host.jobs.export(fullPathOf(host, "path", path), form),
  run: (_tx, _input, written) => written,
};
