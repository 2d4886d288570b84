import { and, eq, inArray, ne } from "drizzle-orm";
import { evidence, tasks } from "@/db/schema";
import type { EvidenceCheckResult, Evidence } from "@/lib/domain/review/evidence";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import type { ReadContext, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { evidenceRows } from "../tables";
import { checkEvidence } from "./check-evidence";

export type RecheckedEvidence = [Evidence, EvidenceCheckResult][];

/** Looks in the given folders for open tasks' files and commits that have not passed their check. */
export async function recheckEvidenceInFolders(
  owner: ReadContext,
  evidenceFolders: string[],
): Promise<RecheckedEvidence> {
  // Hide the whole vault, or a worker could get a hidden note checked with the owner's access.
  const vault = owner.vault?.withVisibility([], owner.settings.folderRules);
  const ctx = { ...owner, vault, settings: { ...owner.settings, evidenceFolders } };
  const unfound = ctx.db
    .select({ item: evidence, task: tasks })
    .from(tasks)
    .crossJoin(evidence)
    .where(
      and(
        inArray(tasks.status, OPEN_STATUSES),
        eq(evidence.taskId, tasks.id),
        ne(evidence.check, "passed"),
        inArray(evidence.type, ["commit", "file", "screenshot"]),
      ),
    )
    .all();

  const results: RecheckedEvidence = [];
  for (const { item, task } of unfound) {
    const file = item.type === "commit" ? undefined : ctx.host.fullPath(item.location);
    if (file && vault?.toVaultPath(file) !== undefined) continue;
    const found = await checkEvidence(ctx, task, { ...item, digest: item.digest ?? undefined });
    if (found.check !== item.check && found.check !== "unchecked") results.push([item, found]);
  }
  return results;
}

export function storeEvidenceRechecks(tx: WriteContext, results: RecheckedEvidence) {
  for (const [{ id, taskId, location }, found] of results) {
    evidenceRows.update(tx.db, id, found);
    const { check, checkDetail, checkedDigest } = found;
    recordEvent(tx, taskId, "evidence.checked", {
      data: { evidenceId: id, location, check, checkDetail, checkedDigest },
    });
  }
}
