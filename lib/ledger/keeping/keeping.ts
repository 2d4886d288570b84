import type { Output } from "@/lib/contracts/operations";
import type { Command, Query } from "../context";
import { fullPathOf } from "../settings/settings";

export const getBackups: Query<"getBackups"> = ({ host, settings }) => host.jobs.backups(settings);

export const takeBackup: Command<"takeBackup", string> = {
  inspect: ({ host }) => host.jobs.backUp(),
  run: (_tx, _input, path) => ({ path }),
};

export const runDoctor: Command<"runDoctor", Output<"runDoctor">> = {
  inspect: ({ host }) => host.jobs.doctor(),
  run: (_tx, _input, report) => report,
};

export const exportLedger: Command<"exportLedger", Output<"exportLedger">> = {
  inspect: ({ host }, { path, form }) => host.jobs.export(fullPathOf(host, "path", path), form),
  run: (_tx, _input, written) => written,
};
