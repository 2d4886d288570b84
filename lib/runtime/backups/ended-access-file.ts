import { existsSync } from "node:fs";
import path from "node:path";
import type { Db } from "@/db/queries";
import { distinct, isDeepEqual } from "@/lib/domain/values";
import { type EndedAccess, listEndedAccess } from "@/lib/ledger/backups/ended-access";
import { readSettings } from "@/lib/ledger/settings/settings";
import { participantRows } from "@/lib/ledger/tables";
import { readJsonFileIfValid, writePrivateFile } from "../files";
import type { HomePaths } from "../home";
import { getBackupFolder } from "./backup-state";

// The list of ended access is kept outside the ledger, because a restore often follows an unreadable ledger. A copy
// lies beside the backups, because a restore on a new machine has nothing else. It holds only ids.

function listsFor({ endedAccess }: HomePaths, backupFolder: string): string[] {
  return [endedAccess, path.join(backupFolder, path.basename(endedAccess))];
}

export function readEndedAccessFile(home: HomePaths, backup: string): EndedAccess[] {
  return distinct(
    listsFor(home, path.dirname(backup)).flatMap((file) => readJsonFileIfValid<EndedAccess[]>(file) ?? []),
  );
}

export function saveEndedAccessFile(home: HomePaths, db: Db): void {
  const endings = listEndedAccess(db);
  for (const file of listsFor(home, getBackupFolder(home, readSettings(db)))) {
    const listed = readJsonFileIfValid<EndedAccess[]>(file) ?? [];
    // The folder may also hold another ledger's backups, whose entries must stay.
    const all = [
      ...listed.filter(({ participantId }) => !participantRows.findBy(db, "id", participantId)),
      ...endings,
    ];
    if (existsSync(path.dirname(file)) && !isDeepEqual(all, listed))
      writePrivateFile(file, JSON.stringify(all));
  }
}
