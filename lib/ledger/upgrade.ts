// Steps that bring what an earlier release stored into line with today's rules, where a SQL migration cannot, because
// the change must be recorded in the history or must reach the vault. They run once for each ledger, at its first
// start after it was migrated or restored from an old backup.
import { and, eq, exists, inArray, isNotNull, isNull, sql } from "drizzle-orm";
import { batches, cases, floors, grants, messages, noteWrites, revocations, tasks } from "@/db/schema";
import { grantLimitsForRole } from "@/lib/domain/grants/grant";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { isAtLeastOnScale, maxOnScale } from "@/lib/domain/values";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { reopenCaseForOpenTask } from "./cards/change";
import type { WriteContext } from "./context";
import { reissueRoleGrant } from "./grants/role";
import { raiseMessageSensitivity } from "./intake/raise-sensitivity";

const UPGRADE = { name: "upgrade", value: 1 } as const;

export function upgradeStoredData(tx: WriteContext): void {
  // The mark is written in the same transaction as the steps, so a start that is killed leaves both for the next.
  if (tx.db.insert(floors).values(UPGRADE).onConflictDoNothing().run().changes === 0) return;
  narrowRoleGrants(tx);
  requeueFailedIntakeWrites(tx);
  raiseSourceNotes(tx);
  reopenCasesWithOpenWork(tx);
}

/** Reissues at normal sensitivity any role grant that includes private items although its role no longer does. */
function narrowRoleGrants(tx: WriteContext): void {
  const wide = tx.db
    .select({ grant: grants })
    .from(grants)
    .leftJoin(revocations, eq(revocations.grantId, grants.id))
    .where(and(eq(grants.maxSensitivity, "private"), isNull(revocations.id)))
    .all();
  for (const { grant } of wide)
    if (grant.role && grantLimitsForRole(grant.role).maxSensitivity === "normal")
      reissueRoleGrant(
        tx,
        grant,
        "normal",
        "Since an upgrade, this role no longer includes all that is private",
      );
}

/**
 * Requeues intake's failed note writes, since the first release gave up on a full or read-only disk. A write that
 * failed for a lasting reason fails again with that reason.
 */
function requeueFailedIntakeWrites({ db }: WriteContext): void {
  const standing = db
    .select({ id: batches.id })
    .from(batches)
    .where(and(eq(batches.id, noteWrites.batchId), isNull(batches.undoneAt)));
  const givenUp = and(eq(noteWrites.state, "failed"), isNotNull(noteWrites.edit), exists(standing));
  db.update(noteWrites).set({ state: "pending", detail: null }).where(givenUp).run();
}

/** Raises the source notes that were written at a lower sensitivity than their message or case has now. */
function raiseSourceNotes(tx: WriteContext): void {
  const { db, vault, settings } = tx;
  const sources = db
    .select({
      message: { id: messages.id, sensitivity: messages.sensitivity, sourceNote: messages.sourceNote },
      ofCase: cases.sensitivity,
      state: noteWrites.state,
      writtenAs: sql<unknown>`${noteWrites.edit} ->> '$.properties.sensitivity'`,
    })
    .from(noteWrites)
    .innerJoin(messages, eq(messages.id, noteWrites.messageId))
    .leftJoin(cases, eq(cases.id, messages.caseId))
    .where(
      and(
        eq(noteWrites.action, "create"),
        inArray(noteWrites.state, ["pending", "written"]),
        eq(noteWrites.vaultPath, settings.vaultPath ?? ""),
      ),
    )
    .all();
  for (const { message, ofCase, state, writtenAs } of sources) {
    const path = message.sourceNote;
    const level = maxOnScale(SENSITIVITIES, message.sensitivity, ofCase ?? "normal");
    if (path === null || isAtLeastOnScale<unknown>(SENSITIVITIES, writtenAs, level)) continue;
    const isDeleted = state === "written" && vault?.isAvailable() && !vault.read(path);
    if (!isDeleted) raiseMessageSensitivity(tx, message, level);
  }
}

/** The first release let an ended case take open tasks, which then showed nowhere. */
function reopenCasesWithOpenWork(tx: WriteContext): void {
  const stranded = tx.db
    .select({ status: tasks.status, caseId: tasks.caseId })
    .from(tasks)
    .innerJoin(cases, eq(cases.id, tasks.caseId))
    .where(and(inArray(cases.lane, ENDED_LANES), inArray(tasks.status, OPEN_STATUSES)))
    .all();
  for (const task of stranded) reopenCaseForOpenTask(tx, task);
}
