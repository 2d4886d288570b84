import type { Db } from "@/db/queries";
import { isDeepEqual } from "@/lib/domain/values";
import { type EndedAccess, listEndedAccess } from "@/lib/ledger/backups/ended-access";
import { readJsonFileIfValid, writePrivateFile } from "../files";
import type { HomePaths } from "../home";

// The list of ended access is kept in a file outside the ledger, because a restore often follows an unreadable ledger.

export function readEndedAccessFile(home: HomePaths): EndedAccess[] {
  return readJsonFileIfValid<EndedAccess[]>(home.endedAccess) ?? [];
}

export function saveEndedAccessFile(home: HomePaths, db: Db): void {
  const endings = listEndedAccess(db);
  if (!isDeepEqual(endings, readEndedAccessFile(home)))
    writePrivateFile(home.endedAccess, JSON.stringify(endings));
}
